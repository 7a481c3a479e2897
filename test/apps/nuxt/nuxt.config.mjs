import deixis from 'deixis/vite';

export default {
  compatibilityDate: '2026-01-01',
  telemetry: false,
  devtools: { enabled: false },
  srcDir: 'src',
  vite: { plugins: [deixis()] },
};

import vue from '@vitejs/plugin-vue';
import deixis from 'deixis/vite';

export default { plugins: [vue(), !process.env.NO_PLUGIN && deixis()] };

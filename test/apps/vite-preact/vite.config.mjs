import preact from '@preact/preset-vite';
import deixis from 'deixis/vite';

export default { plugins: [preact(), !process.env.NO_PLUGIN && deixis()] };

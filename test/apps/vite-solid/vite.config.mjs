import solid from 'vite-plugin-solid';
import deixis from 'deixis/vite';

export default { plugins: [solid(), !process.env.NO_PLUGIN && deixis()] };

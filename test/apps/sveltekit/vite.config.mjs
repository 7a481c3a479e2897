import { sveltekit } from '@sveltejs/kit/vite';
import deixis from 'deixis/vite';

export default { plugins: [sveltekit(), !process.env.NO_PLUGIN && deixis()] };

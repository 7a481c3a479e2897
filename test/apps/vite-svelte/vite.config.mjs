import { svelte } from '@sveltejs/vite-plugin-svelte';
import deixis from 'deixis/vite';

export default { plugins: [svelte(), !process.env.NO_PLUGIN && deixis()] };

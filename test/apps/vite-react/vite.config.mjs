import react from '@vitejs/plugin-react';
import deixis from 'deixis/vite';

export default { plugins: [react(), !process.env.NO_PLUGIN && deixis()] };

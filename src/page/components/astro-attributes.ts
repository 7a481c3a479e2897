export const ASTRO_ATTRIBUTES = ['data-astro-source-file', 'data-astro-source-loc'];

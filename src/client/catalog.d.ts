/** Made by the build from the table of operations. */
declare module 'deixis:tools' {
  export const tools: import('../protocol/catalog.ts').CatalogEntry[];
}

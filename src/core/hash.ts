/** FNV-1a. For telling texts apart where Web Crypto is absent (plain HTTP) or too slow; not for secrets. */
export function hash32(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

export function hashText(text: string): string {
  return hash32(text).toString(36);
}

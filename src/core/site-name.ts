/** Whether a site is named by a URL: with a scheme, or as people say it: `localhost:3000`. */
export function isUrlTarget(target: string): boolean {
  return /^[a-z]{2,}:\/\/|^([\w.-]*localhost|[\d.]+|\[[\d:]+\]):\d+(\/|$)/i.test(target);
}

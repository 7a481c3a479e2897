const BUILT = /(^|\/)(_site|public|dist|build|out|coverage|docs?)\/.*\.(html?|[cm]?js|mdx?)$/;
const TESTS = /(^|\/)(tests?|specs?|e2e|__\w+__|fixtures)\/|\.(test|spec|stories)\.\w+$/;
/** Folders below these are named for routes, and a route may be called `public` or `docs`. */
const ROUTE_FOLDERS = /(?<=(^|\/)(views|templates|layouts)\/).*\//;

/** Built pages, tests and examples repeat what the templates say, word for word. */
export function isCopy(file: string): boolean {
  const path = file.replace(ROUTE_FOLDERS, '');
  return BUILT.test(path) || TESTS.test(path);
}

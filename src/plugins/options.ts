export interface DeixisOptions {
  /** Whether agents may run scripts in the page. Default: true. */
  eval?: boolean;
  /** The keys that turn pick mode on and off. Default: `Alt+P`. */
  hotkey?: string;
  /** The project's folder. Default: the git work tree that holds the app, else the app's own folder. */
  root?: string;
}

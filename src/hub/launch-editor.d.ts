declare module 'launch-editor/guess.js' {
  /** The command and arguments of the editor that `LAUNCH_EDITOR` names, or of one that is running. */
  export default function guessEditor(): (string | null)[];
}

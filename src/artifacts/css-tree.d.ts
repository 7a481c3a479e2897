// The two parts of css-tree that carry no grammar data. Its published types cover only the whole.
declare module 'css-tree/tokenizer' {
  export function tokenize(css: string, onToken: (type: number, start: number, end: number) => void): void;
  export const tokenTypes: Record<string, number>;
}

declare module 'css-tree/utils' {
  export const ident: { decode(text: string): string };
  export const string: typeof ident;
  export const url: typeof ident;
}

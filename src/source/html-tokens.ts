import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';

function ignore(): void {}

/**
 * A streaming HTML tokenizer that reports offsets. Feed it bytes read as latin1: markup is ASCII in every encoding
 * that the web uses but UTF-16, so offsets are then byte offsets and nothing has to be decoded.
 */
export function htmlTokenizer(callbacks: Partial<TokenizerCallbacks>): Tokenizer {
  return new Tokenizer(
    // Inline SVG has `<title/>` and `<style/>`, which would otherwise swallow the rest of the file as text.
    { decodeEntities: false, recognizeSelfClosing: true },
    {
      onattribdata: ignore,
      onattribentity: ignore,
      onattribend: ignore,
      onattribname: ignore,
      oncdata: ignore,
      onclosetag: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onopentagname: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
      ontext: ignore,
      ontextentity: ignore,
      ...callbacks,
    },
  );
}

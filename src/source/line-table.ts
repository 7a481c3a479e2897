import type { Point } from './outline.ts';

/** Turns offsets into lines and columns, and back, in a text whose lines end in `\n`. */
export class LineTable {
  readonly #starts = [0];

  constructor(text: string) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.#starts.push(at + 1);
  }

  pointAt(offset: number): Point {
    let [low, high] = [0, this.#starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (this.#starts[low] as number) + 1 };
  }

  offsetAt({ line, column }: Point): number {
    return (this.#starts[line - 1] ?? Number.POSITIVE_INFINITY) + column - 1;
  }
}

import type { Point } from '../protocol/artifact.ts';

/** Turns offsets into lines and columns, and back, as an editor counts them: a byte order mark is no column. */
export class LineTable {
  readonly #starts: number[];

  constructor(text: string) {
    this.#starts = [Number(text.startsWith('\ufeff'))];
    for (const { index, 0: ending } of text.matchAll(/\r\n?|\n/g)) this.#starts.push(index + ending.length);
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

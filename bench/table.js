/**
 * @typedef {object} Row
 * @property {string} measure
 * @property {string} unit
 * @property {number} deixis
 * @property {Record<string, number>} [peers] Measured in this run.
 * @property {Record<string, number>} [quoted] Peers that are not on npm: figures from another run, shown with a `*`.
 * @property {number} [floor] What it costs with no tool, or with the bare library.
 * @property {number} [usual] In a sweep: the cost at the usual size, `deixis` being that at ten times the size.
 * @property {boolean} [higherIsBetter]
 * @property {string} target In words.
 * @property {(figures: Row & { best: number }) => boolean} met `best` is the best peer measured, else the best quoted.
 * @property {string} [note] Printed under the table.
 */

/** Adds the best peer, the ratio to it, and the verdict. */
export function judge(row) {
  const ranked = (figures = {}, mark = '') =>
    Object.entries(figures)
      .map(([name, value]) => ({ name: name + mark, value }))
      .sort((a, b) => (row.higherIsBetter ? b.value - a.value : a.value - b.value));
  const [best, ...others] = [...ranked(row.peers), ...ranked(row.quoted, '*')];
  return { ...row, best, others, ratio: best && row.deixis / best.value, met: row.met({ ...row, best: best?.value }) };
}

function figure(value, unit = '') {
  if (!Number.isFinite(value)) return '';
  return `${Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3))} ${unit}`.trim();
}

/** Markdown, lined up so that it reads in a terminal too. */
function markdown(cells) {
  if (cells.length === 1) return [];
  const widths = cells[0].map((_, column) => Math.max(...cells.map((line) => line[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  const lines = cells
    .toSpliced(1, 0, rule)
    .map((line) => `| ${line.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |`);
  return [...lines, ''];
}

/** One table for the rows that have peers or limits, and one for those of the sweeps. */
export function formatTable(rows) {
  const peer = ({ name, value }, unit) => `${figure(value, unit)} ${name}`;
  const compared = markdown([
    ['Measure', 'Deixis', 'Best peer', 'Ratio', 'Floor', 'Target', 'Met'],
    ...rows
      .filter((row) => !('usual' in row))
      .map(({ measure, unit, deixis, best, ratio, floor, target, met }) => [
        measure,
        figure(deixis, unit),
        best ? peer(best, unit) : '',
        Number.isFinite(ratio) ? ratio.toFixed(2) : '',
        figure(floor, unit),
        target,
        met ? 'yes' : 'NO',
      ]),
  ]);
  const swept = markdown([
    ['Operation', 'Usual', 'Ten times', 'Ratio', 'Target', 'Met'],
    ...rows
      .filter((row) => 'usual' in row)
      .map(({ measure, unit, usual, deixis, target, met }) => [
        measure,
        figure(usual, unit),
        figure(deixis, unit),
        (deixis / usual).toFixed(1),
        target,
        met ? 'yes' : 'NO',
      ]),
  ]);
  const notes = rows.flatMap(({ measure, unit, others, note }) => {
    const also = others.length > 0 && `Also ${others.map((each) => peer(each, unit)).join(', ')}.`;
    return also || note ? `- ${measure}: ${[also, note].filter(Boolean).join(' ')}` : [];
  });
  const quoted = rows.some((row) => row.quoted) ? ['- \\* Not on npm: quoted from another run.'] : [];
  return [...compared, ...swept, ...notes, ...quoted].join('\n');
}

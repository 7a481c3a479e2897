// The sweep's inputs, of any size. They are drawn from a seeded generator, and are like none of the tests' pages.
const WORDS = (
  'harbour cargo ledger invoice tariff berth pilot convoy manifest ballast freight customs anchor tide crane quay ' +
  'voyage broker charter draught hull beacon mooring ferry barge tonnage deck signal wharf estuary'
).split(' ');

function randomWords(seed) {
  let state = seed;
  const word = () => {
    state = (state * 48_271) % 2_147_483_647;
    return WORDS[state % WORDS.length];
  };
  return (count) => Array.from({ length: count }, word).join(' ');
}

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('\n');

export const ENTRY_ELEMENTS = 20;

/** Entry N has the id `entry-N`, one heading and one button, and takes about 1 kB. */
export function entries(count, seed = 1) {
  const words = randomWords(seed);
  return repeat(
    count,
    (index) => `<section class="entry ${words(1)}-${index % 50}" id="entry-${index}">
  <header><h2>${words(3)} ${index}</h2><button type="button" class="act ${words(1)}-1">Approve</button></header>
  <p>${words(30)} <a href="#entry-${index}">${words(2)}</a> ${words(25)}</p>
  <table><tbody>
    <tr><th>${words(1)}</th><td>${index * 7}</td><td>${words(4)}</td></tr>
    <tr><th>${words(1)}</th><td>${index % 13}</td><td>${words(4)}</td></tr>
  </tbody></table>
  <ul><li>${words(6)}</li><li>${words(6)}</li></ul>
  <label>${words(2)}</label>
</section>`,
  );
}

export function ledger(elements, head = '<link rel="stylesheet" href="ledger.css">') {
  const body = entries(elements / ENTRY_ELEMENTS);
  return `<!doctype html>\n<html lang="en">\n<head><meta charset="utf-8"><title>Ledger</title>${head}</head>\n<body>\n<main>\n${body}\n</main>\n</body>\n</html>\n`;
}

export function styleSheet(kilobytes) {
  const words = randomWords(2);
  const rule = (index) => {
    const [name, other] = [`.${words(1)}-${index}`, `.${words(1)}-${index % 50}`];
    const selector = [name, `${other} ${name} > a`, `${name}:hover td`, `${name}[data-open] ${other}`][index % 4];
    const text = `${selector} {\n  margin: ${index % 5}px;\n  color: #${100 + (index % 500)};\n  border-radius: ${index % 9}px;\n}`;
    return index % 10 === 0 ? `@media (min-width: ${index % 900}px) {\n${text}\n}` : text;
  };
  const own =
    'main { display: grid; grid-template-columns: repeat(4, 1fr); font: 11px sans-serif }\n.act { color: teal }';
  return `${own}\n${repeat(kilobytes * 11.5, rule)}\n`;
}

/** Code, with a server template for every tenth file. */
export function sourceFiles(count) {
  const words = randomWords(3);
  const file = (_, index) => {
    const stem = `app/${words(1)}/${words(1)}/${words(1)}-${index}`;
    return index % 10 === 0
      ? [
          `${stem}.html`,
          `{% block ${words(1)} %}\n${repeat(12, () => `<div class="${words(1)}"><b>${words(5)}</b> {{ ${words(1)} }}</div>`)}\n{% endblock %}\n`,
        ]
      : [
          `${stem}.js`,
          `${repeat(20, (line) => `export const ${words(1)}${line} = (${words(1)}) => '${words(4)}';`)}\n`,
        ];
  };
  return Object.fromEntries(Array.from({ length: count }, file));
}

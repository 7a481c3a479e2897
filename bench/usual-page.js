/** A plain page of the usual size: about 2,000 elements and 100 kB. Each card has the id `card-N`. */
export function usualPage() {
  const card = (_, index) => `<article class="card" id="card-${index}">
  <h2 class="title">Garden plan ${index}</h2>
  <p class="summary">Beds, paths and a shed, with <em>weekly</em> reminders to water them and <b>frost</b> alerts.</p>
  <ul class="facts"><li>Sunny, south-facing</li><li>Clay soil that drains slowly</li></ul>
  <a class="more" href="#card-${index}">Read more about it</a>
  <button class="choose" type="button">Choose this plan</button>
</article>`;
  return {
    'index.html': `<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>Plans</title>\n<link rel="stylesheet" href="style.css">\n<main>\n${Array.from({ length: 200 }, card).join('\n')}\n</main>\n`,
    'style.css': `main {\n  display: grid;\n  grid-template-columns: repeat(4, 1fr);\n  gap: 16px;\n  font: 14px sans-serif;\n}\n.card {\n  padding: 16px;\n  border: 1px solid #ccd;\n  border-radius: 8px;\n}\n.choose {\n  color: white;\n  background: teal;\n}\n`,
  };
}

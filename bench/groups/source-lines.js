// Whether each tool names the line where an element is written and the line where its component is used, in React.
import { inScratch, launchBrowser, lineOf, until } from '../scratch.js';
import { APP, SECTIONS, startVite, writeApp } from '../vite-app.js';

const TAGS = ['h2', 'em', 'button'];
const SAMPLED_SECTIONS = [0, 6, 13, SECTIONS - 1];

/** The true places of a section's element, from the inside out, as `file:line`. */
function truth(project, section, tag) {
  const lines = APP.split('\n');
  const start = lineOf(APP, `function Section${section}(`);
  const inSection = (text) => `app.tsx:${lines.findIndex((line, at) => at >= start && line.includes(text)) + 1}`;
  const inFile = (file, text) => `${file}:${lineOf(project.read(`src/${file}`), text)}`;
  return [
    ...(tag === 'button' ? [inFile('button.tsx', '<button'), inSection('<Button')] : [inSection(`<${tag}`)]),
    inFile('app.tsx', `<Section${section} `),
    inFile('main.tsx', '<App'),
  ];
}

/** Each starts its tool, and gives a function from a selector to all that the tool says of that element's source. */
const TOOLS = {
  async deixis(page, project) {
    await page.goto((await startVite(project, 'deixis')).url);
    await until(async () => (await project.json(['status'])).tabs.length === 1);
    return async (selector) => (await project.json(['inspect', selector])).brief;
  },
  async 'code-inspector'(page, project) {
    await page.goto((await startVite(project, 'code-inspector')).url);
    // Its tree of an element's ancestors is on a right click.
    return (selector) =>
      page.locator(selector).evaluate((element) => {
        const places = [];
        for (let each = element; each; each = each.parentElement) places.push(each.dataset.inspPath);
        return { own: places[0], around: places.slice(1).join(' ') };
      });
  },
  async 'react-grab'(page, project) {
    project.write({ 'src/grab.js': "export { init } from 'react-grab/core';" });
    project.edit('src/main.tsx', /^/, "import { init } from './grab'; window.grab = init({ telemetry: false }); ");
    await page.goto((await startVite(project, 'react-grab')).url);
    return (selector) =>
      page.locator(selector).evaluate(async (element) => {
        const { filePath, lineNumber } = (await grab.getSource(element)) ?? {};
        return `${filePath}:${lineNumber} ${await grab.getStackContext(element)}`;
      });
  },
  async agentation(page, project) {
    project.edit('src/main.tsx', 'endpoint={endpoint}', 'onAnnotationAdd={(added) => window.added(added)}');
    await page.goto((await startVite(project, 'agentation', { VITE_AGENTATION: 'on' })).url);
    await page.getByRole('button', { name: 'Start feedback mode' }).click();
    return async (selector) => {
      await page.evaluate(
        () =>
          Object.assign(window, { next: new Promise((done) => Object.assign(window, { added: done })) }) && undefined,
      );
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      await page.mouse.move(x + width / 2, y + height / 2, { steps: 2 });
      await page.mouse.click(x + width / 2, y + height / 2);
      await page.locator('textarea:focus').fill('This');
      await page.keyboard.press('Enter');
      await page.locator('textarea:focus').waitFor({ state: 'detached' });
      await page.waitForTimeout(300);
      return (await page.evaluate('next')).sourceFile ?? '';
    };
  },
};

function score(name) {
  return inScratch(async (project) => {
    writeApp(project);
    const page = await (await launchBrowser(project)).newPage({ viewport: { width: 1280, height: 800 } });
    const ask = await TOOLS[name](page, project);
    await page.locator('#section-0').waitFor();
    const verdicts = [];
    for (const section of SAMPLED_SECTIONS) {
      for (const tag of TAGS) {
        const places = truth(project, section, tag);
        const said = await ask(`#section-${section} ${tag}`);
        const named = (said.own ?? said).match(/\w+\.tsx:\d+/g) ?? [];
        const offered = [...named, ...(said.around?.match(/\w+\.tsx:\d+/g) ?? [])];
        verdicts.push({
          written: named.includes(places[0]),
          used: offered.includes(places[1]),
          wrong: named.some((place) => !places.includes(place)),
        });
      }
    }
    return (field) => (100 * verdicts.filter((verdict) => verdict[field]).length) / verdicts.length;
  });
}

export async function measure() {
  const scores = [];
  for (const name of Object.keys(TOOLS)) scores.push([name, await score(name)]);
  const row = (measure, field, wanted) => {
    const { deixis, ...peers } = Object.fromEntries(scores.map(([name, share]) => [name, share(field)]));
    return {
      measure,
      unit: '%',
      deixis,
      peers,
      higherIsBetter: wanted > 0,
      target: `${wanted}`,
      met: () => deixis === wanted,
    };
  };
  return [
    row('Right line where the element is written', 'written', 100),
    row('Right line where its component is used', 'used', 100),
    row('A wrong line named', 'wrong', 0),
  ];
}

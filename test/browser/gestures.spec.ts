import { clickAt, expect, html, openDemo, openSite, overlay, pick, selected, test } from '../support/browser.ts';
import { lineOf } from '../support/project.ts';

const button = (page, name) => overlay(page).root.getByRole('button', { name });
const field = (page, name) => overlay(page).root.getByRole('textbox', { name, exact: true });
const watch = async (project) => (await project.api('POST /notes/watch', { agent: 'a', timeoutMs: 10_000 })).notes;

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
  await expect(overlay(page).comment).toBeFocused();
}

/** The two ends of some words on screen. */
function endsOf(page, selector, first, last = first) {
  return page.locator(selector).evaluate(
    (element, words) =>
      words.map((word, end) => {
        const node = [...element.childNodes].find(({ data }) => data?.includes(word));
        const range = new Range();
        range.setStart(node, node.data.indexOf(word));
        range.setEnd(node, node.data.indexOf(word) + word.length);
        const { left, right, top, height } = range.getBoundingClientRect();
        return [end ? right - 1 : left + 1, top + height / 2];
      }),
    [first, last],
  );
}

async function say(page, comment, key = 'Enter') {
  await page.keyboard.type(comment);
  await page.keyboard.press(key);
  await expect(overlay(page).comment).toBeHidden();
}

test('a drag over text gives the range, masked even where it cuts through a secret', async ({ page, project }) => {
  await openSite(page, project, {
    'index.html': html(`<p id="a" style="user-select:none">The quick <b>brown</b> fox jumps over the dog.</p>
      <p id="b">Card 4242 4242 4242 4242 of <span data-deixis-private>Ada</span> ends here.</p>`),
  });
  await page.keyboard.press('Alt+p');
  await drag(page, ...(await endsOf(page, '#a', 'quick', 'fox')).reverse());
  await say(page, 'reword');
  const [note] = await watch(project);
  expect(note.targets).toMatchObject([{ kind: 'text', selector: '#a', selectedText: 'quick brown fox' }]);
  expect(note.brief).toContain('text "quick brown fox" in p');

  await page.keyboard.press('Alt+p');
  await drag(page, ...(await endsOf(page, '#b', '4242 of', 'ends')));
  await selected(project, { kind: 'text', id: 'b', selectedText: 'of ends' });
  expect(await page.evaluate(() => getSelection().toString())).toBe('');
});

test('a drag elsewhere gives an area and the elements in it', async ({ page, project }) => {
  await page.setViewportSize({ width: 1280, height: 1000 });
  await openDemo(page, project);
  const [first, second] = [
    await page.locator('.plan').nth(0).boundingBox(),
    await page.locator('.plan').nth(1).boundingBox(),
  ];
  await page.keyboard.press('Alt+p');
  await drag(page, [first.x - 8, first.y - 6], [second.x + second.width + 5, second.y + second.height + 8]);
  await say(page, 'swap these');
  const [{ targets }] = await watch(project);
  expect(targets.map(({ kind, tag }) => `${kind} ${tag}`)).toEqual(['area ul', 'element li', 'element li']);
  expect(targets[0].boundingRect.x).toBe(Math.round(first.x - 8));
  expect(targets[2].text).toContain('Grove');
});

test('"all like this" counts as the page changes, by source line and by class', async ({ page, project }) => {
  await openSite(page, project, {
    'index.html': html(`<p class="tag">One</p>\n<p class="tag">Other</p>
      <script>more=()=>document.body.append(document.querySelector('p').cloneNode(true));more()</script>`),
  });
  await pick(page, page.locator('.tag').first());
  await expect(button(page, 'All 3 p.tag')).toBeVisible();
  await page.evaluate('more()');
  await button(page, 'All 3 from this line').click();
  await say(page, 'all of them');
  expect((await watch(project))[0].targets.map(({ text }) => text)).toEqual(['One', 'One', 'One']);
});

test('live edits show at once, go with exact values and their rule, and leave nothing behind', async ({
  page,
  project,
}) => {
  const css =
    'button {\n  padding: 8px 16px !important;\n  color: #111;\n  transition: all 5s;\n}\nbutton:hover { color: red }';
  await openSite(page, project, {
    'index.html': html('<button id="go"> Save </button>', '<link rel="stylesheet" href="a.css">'),
    'a.css': css,
  });
  const go = page.locator('#go');
  const written = await go.evaluate((element) => element.outerHTML);
  await pick(page, go);
  await button(page, 'Adjust it live').click();
  await field(page, 'Text').fill('Keep it');
  await field(page, 'Colour').fill('#0000ff');
  await button(page, 'More Padding').click();
  await field(page, 'Padding').press('ArrowUp');
  await field(page, 'Radius').fill('not a length');
  await expect(go).toHaveText('Keep it');
  await expect(go).toHaveCSS('padding', '10px 18px');

  await page.reload();
  await expect(go).toHaveCSS('color', 'rgb(0, 0, 255)');
  await overlay(page).send.click();
  const [{ targets, brief }] = await watch(project);
  expect(targets[0].text).toBe('Save');
  expect(targets[0].edits).toEqual([
    { property: 'text', before: 'Save', after: 'Keep it' },
    { property: 'color', before: 'rgb(17, 17, 17)', after: '#0000ff' },
    { property: 'padding', before: '8px 16px', after: '10px 18px' },
  ]);
  expect(brief).toContain(`set padding: "8px 16px" → "10px 18px" in button a.css:${lineOf(css, 'button {')}`);
  expect(await go.evaluate((element) => element.outerHTML)).toBe(written);
});

test('a pasted picture goes with the note; what is no picture is refused', async ({ page, context, project }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await openDemo(page, project);
  await pick(page, 'h1');
  await overlay(page)
    .root.locator('[type=file]')
    .setInputFiles({ name: 'a.png', mimeType: 'image/png', buffer: Buffer.from('text') });
  await expect(overlay(page).toasts).toContainText('cannot read that picture');
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(3200, 800);
    canvas.getContext('2d').fillRect(0, 0, 900, 800);
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': await canvas.convertToBlob() })]);
  });
  await page.keyboard.press('Control+v');
  await expect(button(page, 'Remove the picture')).toBeVisible();
  await say(page, 'like this');
  expect((await watch(project))[0].brief).toContain('reference picture. See it with: screenshot {note: 1}');
  const bytes = [
    ...new Uint8Array(await (await fetch(`${project.apiBase}/notes/1/image?which=reference`)).arrayBuffer()),
  ];
  const size = await page.evaluate(async (data) => {
    const { width, height } = await createImageBitmap(new Blob([new Uint8Array(data)]));
    return [width, height];
  }, bytes);
  expect(size).toEqual([1600, 400]);
});

test('held notes outlast a reload, can be edited and dropped, and go as one batch', async ({ page, project }) => {
  await openDemo(page, project);
  await page.keyboard.press('Alt+p');
  for (const target of ['h1', '.brand', '#profile-save']) {
    await clickAt(page, target);
    await say(page, `about ${target}`, 'Control+Enter');
  }
  await page.reload();
  await expect(overlay(page).send).toHaveText('Send3');
  await button(page, 'Notes').click();
  await button(page, 'Drop the note on a "Fernway"').click();
  await field(page, 'Held note on h1 "Settings"').fill('reworded');
  expect((await project.api('GET /notes')).notes).toEqual([]);

  await pick(page, '#profile h2');
  await say(page, 'and this');
  expect((await watch(project)).map(({ comment, batch }) => [comment, batch])).toEqual([
    ['reworded', 1],
    ['about #profile-save', 1],
    ['and this', 1],
  ]);
  await expect(overlay(page).send).toBeHidden();
});

test.describe('on a phone', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 700 } });

  test('a swipe scrolls, a tap picks, and a button reaches the parent', async ({ page, project }) => {
    await openDemo(page, project);
    await overlay(page).pick.tap();
    const input = await page.context().newCDPSession(page);
    await input.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x: 180, y: 500 }] });
    for (const y of [470, 440, 410, 410, 410])
      await input.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [{ x: 180, y }] });
    await input.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await page.waitForFunction('scrollY > 0');
    expect(await project.api('GET /selection')).toBeNull();

    await page.locator('[name=garden]').tap();
    await expect(overlay(page).comment).toBeFocused();
    await button(page, 'Select the parent').tap();
    await page.keyboard.type('by touch');
    await overlay(page).send.tap();
    expect((await watch(project))[0]).toMatchObject({ comment: 'by touch', targets: [{ tag: 'label' }] });
  });
});

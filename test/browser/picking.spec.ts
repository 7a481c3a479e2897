import { createServer } from 'node:http';
import {
  clickAt,
  connected,
  expect,
  html,
  openSite,
  overlay,
  pick,
  selected,
  sendNote,
  test,
} from '../support/browser.ts';
import { inspectPicture } from '../support/pixels.ts';

const open = (page, project, body, head = '') => openSite(page, project, { 'index.html': html(body, head) });
const comments = async (project) => (await project.api('GET /notes')).notes.map(({ comment }) => comment);
const seen = (page) => page.evaluate('seen');

/** Records these events as early as a page can. */
const spy = (types) =>
  `<script>seen=[];for(const t of '${types}'.split(' '))addEventListener(t,()=>seen.push(t),true)</script>`;
const PRESSES = 'pointerdown pointerup mousedown mouseup click focus blur focusin focusout submit';

async function expectMarked(page, target) {
  const [mark, box] = [
    await overlay(page).root.locator('.box:visible').last().boundingBox(),
    await target.boundingBox(),
  ];
  for (const side of ['x', 'y', 'width', 'height']) expect(Math.abs(mark[side] - box[side]), side).toBeLessThan(1.5);
}

/** By real clicks, so each must be on top and not inert. */
async function typeAndSend(page, project, comment) {
  await overlay(page).comment.click();
  await page.keyboard.type(comment, { delay: 5 });
  await overlay(page).send.click();
  await expect.poll(() => comments(project)).toContain(comment);
}

test('the page sees no part of a pick: its menu stays open, its link and form do nothing', async ({
  page,
  project,
}) => {
  const { url } = await open(
    page,
    project,
    `<input id="field" autofocus><ul id="menu"><li>One</li></ul><a href="other.html">Link</a><form><button>Go</button></form>
    <script>for(const t of ['pointerdown','click','focusout'])document.addEventListener(t,()=>menu.hidden=true,true)</script>`,
    spy(PRESSES),
  );
  await expect(page.locator('#field')).toBeFocused();
  await page.evaluate('seen.length=0');
  for (const target of ['#menu li', 'body a', 'form button']) {
    await overlay(page).pick.click();
    await clickAt(page, target);
    await typeAndSend(page, project, target);
  }
  await overlay(page).pin(1).click();
  await page.keyboard.press('Escape');
  expect(await seen(page)).toEqual([]);
  await expect(page.locator('#menu')).toBeVisible();
  expect(page.url()).toBe(url);
});

test('a modal dialog with a transform, one in a shadow root, and one that is removed', async ({ page, project }) => {
  await open(
    page,
    project,
    `<h1>Page</h1><dialog id="d" style="transform:translate(40px,-90px) scale(.9);overflow:hidden"><p id="in">In</p></dialog>
    <div id="c"><template shadowrootmode="open"><dialog><slot></slot></dialog></template><p id="slotted">Slotted</p></div>`,
  );
  await page.evaluate('d.showModal()');
  await pick(page, '#in');
  await expectMarked(page, page.locator('#in'));
  await page.keyboard.press('Escape');
  await clickAt(page, '#in');
  await typeAndSend(page, project, 'in a dialog');
  expect(await page.evaluate('d.open')).toBe(true);

  await page.evaluate('d.remove(); c.shadowRoot.firstChild.showModal()');
  await pick(page, '#slotted');
  await selected(project, { id: 'slotted' });
  await typeAndSend(page, project, 'in a component');
  await page.evaluate('c.shadowRoot.firstChild.close()');
  await pick(page, 'h1');
  await typeAndSend(page, project, 'afterwards');
});

test('a native popover stays open; fullscreen works', async ({ page, project }) => {
  await open(
    page,
    project,
    `<button id="b" popovertarget="p">Menu</button><div id="p" popover><p id="item">Item</p></div><h1>Outside</h1>
    <button id="f" onclick="full.requestFullscreen()">Full</button><div id="full" style="background:#fff"><p id="big">Big</p></div>`,
  );
  await page.click('#b');
  await overlay(page).pick.click();
  await clickAt(page, '#item');
  await selected(project, { id: 'item' });
  await typeAndSend(page, project, 'inside');
  await pick(page, 'h1');
  await typeAndSend(page, project, 'outside');
  await expect(page.locator('#p')).toBeVisible();
  await page.click('#f');
  await expect(page.locator('#p')).toBeHidden();

  await page.waitForFunction('document.fullscreenElement');
  await pick(page, '#big');
  await expectMarked(page, page.locator('#big'));
  await typeAndSend(page, project, 'fullscreen');
});

test('the comment box keeps its focus and its keys against traps and hotkeys', async ({ page, project }) => {
  await open(
    page,
    project,
    `<main inert>Behind</main><div id="modal" style="pointer-events:auto"><input id="app" value="mine"></div>
    <script>
      const trap=()=>modal.contains(document.activeElement)||app.focus();
      document.addEventListener('focusin',trap,true);document.addEventListener('focusout',trap,true);setInterval(trap,10);
      document.body.style.pointerEvents='none';
      setInterval(()=>{for(const e of document.documentElement.children)if(e!==document.body)e.inert=true},200);
    </script>`,
    spy('keydown keyup keypress beforeinput input'),
  );
  await pick(page, '#app');
  await page.evaluate('seen.length=0');
  await page.keyboard.type('j k / ? slowly typed', { delay: 20 });
  await page.keyboard.press('Enter');
  await expect.poll(() => comments(project)).toEqual(['j k / ? slowly typed']);
  await expect(page.locator('#app')).toHaveValue('mine');
  expect(await seen(page)).toEqual([]);
});

test('Enter and Escape belong to an input method while it composes', async ({ page, project }) => {
  await open(page, project, '<h1>Title</h1>');
  await pick(page, 'h1');
  const input = await page.context().newCDPSession(page);
  await input.send('Input.imeSetComposition', { text: 'あお', selectionStart: 2, selectionEnd: 2 });
  for (const key of ['Enter', 'Escape'])
    await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, code: key, windowsVirtualKeyCode: 229 });
  await input.send('Input.insertText', { text: '青' });
  await expect(overlay(page).comment).toHaveValue('青');
  await page.keyboard.press('Enter');
  await expect.poll(() => comments(project)).toEqual(['青']);
});

test('what takes no pointer can be picked, and keys step to parent, child and sibling', async ({ page, project }) => {
  await open(
    page,
    project,
    `<p id="row"><button id="off" disabled>Off</button><i hidden></i>
    <button id="with"><svg id="icon" width="30" height="30" style="pointer-events:none"><path id="path" d="M0 0h30v30H0z"/></svg></button>
    <span id="ghost" style="pointer-events:none">Ghost</span></p><p id="under">Under a tip</p>
    <div class="tip" id="tip">Tip</div><div style="position:fixed;inset:0"></div><div class="tip" style="opacity:0;inset:0"></div>`,
    '<style>.tip{position:absolute;z-index:1;top:60px;left:8px;pointer-events:none;background:gold}</style>',
  );
  await page.keyboard.press('Alt+p');
  for (const id of ['off', 'ghost', 'under', 'tip', 'path']) {
    await clickAt(page, `#${id}`);
    await selected(project, { id });
    await page.keyboard.press('Escape');
  }
  await clickAt(page, '#path');
  const steps = { Up: 'icon', 'Up ': 'with', Left: 'off', 'Up  ': 'row', Down: 'off', Right: 'with' };
  for (const [arrow, id] of Object.entries(steps)) {
    await page.keyboard.press(`Arrow${arrow.trim()}`);
    await selected(project, { id });
  }
});

test('shadow roots and frames', async ({ page, project }) => {
  const other = createServer((_request, response) => response.end('<h1>Elsewhere</h1>'));
  await new Promise((done) => other.listen(0, '127.0.0.1', done));
  project.onClose(() => other.close().closeAllConnections());
  project.write({
    'inner.html': html('<p style="margin:60px">x <button id="framed" onclick="this.remove()">Framed</button></p>'),
  });
  await open(
    page,
    project,
    `<div id="a"><template shadowrootmode="open"><div><template shadowrootmode="open"><b>One</b> <b id="deep">Two</b></template></div></template></div>
    <iframe id="same" src="inner.html" style="margin:40px 90px;border:7px solid;padding:9px;transform:scale(.7)"></iframe>
    <iframe id="cross" style="margin-left:300px" src="http://localhost:${other.address().port}/"></iframe>`,
  );
  await pick(page, '#deep');
  expect((await selected(project, { id: 'deep' })).selector.split(' >>> ')).toHaveLength(3);
  await page.keyboard.press('Alt+p');

  const framed = page.frameLocator('#same').locator('#framed');
  await framed.focus();
  await pick(page, framed);
  const { boundingRect } = await selected(project, { selector: '#same >>> #framed' });
  await expectMarked(page, framed);
  expect(boundingRect.width).toBe(Math.round((await framed.boundingBox()).width));

  await clickAt(page, '#cross');
  await selected(project, { id: 'cross', crossOrigin: true });
  await expect(overlay(page).root.getByRole('dialog')).toContainText('cross-origin frame');
  expect((await project.cli(['inspect'])).stdout).toContain('picked whole');
});

test('hover menus, tooltips and animations hold still, and go on afterwards', async ({ page, project }) => {
  await open(
    page,
    project,
    `<div class="menu">Menu<p class="sub" id="sub">Item</p></div><p style="margin-top:90px"><b class="group/x">Help</b><span id="tip">Tip</span>
    <b id="js" onmouseenter="jstip.hidden=false" onmouseleave="jstip.hidden=true">Script</b><span id="jstip" hidden>Shown</span></p><p id="run">Run</p>`,
    `<style>.sub,#tip{display:none;position:absolute;margin:0}@media (hover){.menu:hover>.sub{display:block}}
    #tip{left:600px;pointer-events:none;.group\\/x:hover+&{display:inline}}
    #run{animation:run 3s linear infinite}@keyframes run{to{translate:200px}}</style>`,
  );
  const written = () => page.evaluate(() => [...document.styleSheets[0].cssRules].map(({ cssText }) => cssText));
  const before = await written();
  const left = async () => (await page.locator('#run').boundingBox()).x;
  for (const [trigger, id] of [
    ['.menu', 'sub'],
    ['b[class]', 'tip'],
    ['#js', 'jstip'],
  ]) {
    await page.hover(trigger);
    await page.keyboard.press('Alt+p');
    await page.mouse.move(900, 600, { steps: 3 });
    const frozen = await left();
    await clickAt(page, `#${id}`);
    await selected(project, { id });
    await overlay(page).send.hover();
    await expect(page.locator(`#${id}`)).toBeVisible();
    expect(await left()).toBe(frozen);
    await page.keyboard.press('Alt+p');
    await expect.poll(left).not.toBe(frozen);
  }
  await expect(page.locator('#sub')).toBeHidden();
  expect(await written()).toEqual(before);
});

test('a pin shows only on its own route', async ({ page, project }) => {
  project.write({ 'other.html': html('<h1>Other</h1>') });
  const { url } = await open(page, project, '<h1>Title</h1>');
  const pin = overlay(page).pin(1);
  await page.evaluate("location.hash='#/users'");
  await sendNote(page, 'h1', 'on users');
  await expect(pin).toBeVisible();
  await page.evaluate("location.hash='#/teams'");
  await expect(pin).toBeHidden();
  await page.evaluate("history.pushState(null,'','/')");
  await sendNote(page, 'h1', 'at home');
  await page.evaluate("location.hash='#anchor'");
  await expect(overlay(page).pin(2)).toBeVisible();
  await page.evaluate("history.pushState(null,'','/#/users')");
  await expect(pin).toBeVisible();
  await expect(overlay(page).pin(2)).toBeHidden();

  await page.goto(`${url}other.html`);
  await connected(page);
  await expect(pin).toBeHidden();
  await page.goBack({ waitUntil: 'commit' });
  await expect(pin).toBeVisible();
  expect((await project.api('GET /notes/1')).page.url).toBe(`${url}#/users`);
});

test('selectors are unique and escaped, however alike or oddly named the elements', async ({ page, project }) => {
  const nest = (depth, inner) => (depth ? `<div class="css-1x9f${depth}k2">${nest(depth - 1, inner)}</div>` : inner);
  const named = ['id="twice"', 'id="twice"', 'id="1a"', 'id="a:b"', 'id=":r1:"', 'class="md:w-1/2"', `id='q"\\'`];
  const body = [...named.map((names) => `<p ${names}>Same</p>`), ...Array(3).fill(nest(20, '<p>Same</p>'))];
  await open(page, project, body.join('') + nest(20, '<i></i>').repeat(400));
  await page.keyboard.press('Alt+p');
  const selectors = new Set();
  for (const each of await page.locator('body p').all()) {
    await clickAt(page, each);
    await expect
      .poll(
        async () =>
          selectors.has((await project.api('GET /selection'))?.selector ?? [...selectors][0]) ||
          !(await project.api('GET /selection')),
      )
      .toBe(false);
    const { selector } = await project.api('GET /selection');
    selectors.add(selector);
    expect(
      await each.evaluate((own, css) => [...document.querySelectorAll(css)].map((e) => e === own), selector),
    ).toEqual([true]);
    await page.keyboard.press('Escape');
  }
  expect([...selectors].join()).not.toMatch(/css-|r1/);
});

test('the overlay looks and works the same in a hostile page', async ({ page, project }) => {
  const logged = [];
  page.on('console', (message) => logged.push(message.text()));
  page.on('pageerror', (error) => logged.push(error.message));
  await open(
    page,
    project,
    '<h1 style="display:block;margin:80px;width:200px">Title</h1>',
    '<link rel="icon" href="data:,">',
  );
  const size = async () => {
    const { x, y, width, height } = await overlay(page).pick.boundingBox();
    return [x, y, width, height].map(Math.round);
  };
  const usual = await size();
  const styles = [
    '*{all:unset!important}head{display:none!important}',
    'html{transform:translate(30px,20px) scale(.8)}',
    'html{zoom:1.5}',
    'html{direction:rtl;font-size:40px;--tone:red;--x:0}',
  ];
  for (const content of styles) {
    const style = await page.addStyleTag({ content });
    await pick(page, 'h1');
    expect(await size(), content).toEqual(usual);
    await expectMarked(page, page.locator('h1'));
    await typeAndSend(page, project, content);
    await style.evaluate((element) => element.remove());
  }
  for (const part of ['body', 'documentElement']) {
    await page.evaluate(
      (name) => document[name].replaceWith(new DOMParser().parseFromString('<h1>New</h1>', 'text/html')[name]),
      part,
    );
    await sendNote(page, 'h1', part);
    await expect.poll(() => comments(project)).toContain(part);
  }
  expect(logged).toEqual([]);
});

test('a page that wraps fetch, console and timers does not stop it', async ({ page, project }) => {
  await open(
    page,
    project,
    `<h1>Title</h1><script>
      const refuse=()=>{throw new Error('wrapped')};
      for(const name of ['fetch','WebSocket','XMLHttpRequest'])window[name]=refuse;
      for(const name of ['setTimeout','setInterval','requestAnimationFrame'])window[name]=()=>0;
      for(const name of ['log','warn','error'])console[name]=refuse;
    </script>`,
  );
  await page.keyboard.press('Alt+p');
  await page.mouse.click(40, 40);
  await page.keyboard.type('still works');
  await page.keyboard.press('Enter');
  await expect.poll(() => comments(project)).toEqual(['still works']);
});

test('the highlight follows the corners of what is pointed at, and goes with pick mode', async ({ page, project }) => {
  const disc = 'position:fixed;inset:100px;width:200px;height:200px;border-radius:50%;background:#fff';
  await open(page, project, `<div style="${disc}"></div>`);
  const colours = async () => {
    const [side, corner] = [
      [98, 200],
      [98, 102],
    ];
    return (await inspectPicture(page.context(), await page.screenshot(), [side, corner])).colours;
  };
  const [accent, white] = [
    [0x5b, 0x50, 0xe8],
    [255, 255, 255],
  ];
  await page.keyboard.press('Alt+p');
  await page.mouse.move(200, 200);
  await expect(overlay(page).root.locator('.label')).toHaveText('div index.html:5');
  expect(await colours()).toEqual([accent, white]);
  await page.keyboard.press('Escape');
  expect(await colours()).toEqual([white, white]);
});

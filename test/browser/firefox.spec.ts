import puppeteer from 'puppeteer-core';
import { findFirefox } from '../../scripts/find-browser.js';
import { expect, test } from '../support/browser.ts';
import { lineOf } from '../support/project.ts';

test('the round trip works in Firefox, in a modal dialog too', async ({ project }) => {
  project.copy('demo');
  project.edit(
    'index.html',
    '</main>',
    '</main><dialog style="transform:scale(.9)"><p id="in">In a dialog</p></dialog>',
  );
  const { url } = await project.serve();
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findFirefox(),
    env: project.env,
    defaultViewport: { width: 1280, height: 800 },
  });
  project.onClose(() => browser.close());
  const page = await browser.newPage();
  const shown = () => page.evaluate(() => document.querySelector('deixis-overlay')?.shadowRoot.textContent ?? '');
  const agent = await project.mcp();

  async function sendNote(selector, comment) {
    await page.keyboard.down('Alt');
    await page.keyboard.press('p');
    await page.keyboard.up('Alt');
    await page.click(selector);
    await page.keyboard.type(comment);
    await page.keyboard.press('Enter');
  }

  await page.goto(url);
  const watching = agent.text('watch');
  await expect.poll(shown).toContain('is listening');
  await sendNote('#profile-save', 'make this blue');
  const brief = await watching;
  expect(brief).toContain('Asks: make this blue');
  expect(brief).toContain(`index.html:${lineOf(project.read('index.html'), 'id="profile-save"')}:9`);
  await agent.text('reply', { id: 1, status: 'done', message: 'It is blue now.' });
  await expect.poll(shown).toContain('It is blue now.');
  await expect
    .poll(() => page.$eval('deixis-overlay >>> .pin', (pin) => pin.checkVisibility() && pin.title))
    .toBe('Note 1: Done');

  await page.$eval('dialog', (dialog) => dialog.showModal());
  await sendNote('#in', 'inside');
  expect(await agent.text('watch')).toContain('Asks: inside\np "In a dialog" in dialog');
});

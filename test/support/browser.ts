import { test as base, expect } from '@playwright/test';
import { TestProject } from './project.ts';

export { expect };

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  project: async ({}, use) => {
    const project = new TestProject();
    await use(project);
    await project.close();
  },
});

/** The overlay's parts, by the names that people and screen readers get. */
export function overlay(page) {
  const root = page.locator('deixis-overlay');
  return {
    root,
    pick: root.getByRole('button', { name: 'Pick', exact: true }),
    comment: root.getByRole('textbox', { name: 'Comment' }),
    send: root.getByRole('button', { name: 'Send', exact: true }),
    thread: root.getByRole('dialog', { name: 'Thread' }),
    toasts: root.getByRole('log'),
    pin: (id) => root.getByRole('button', { name: `Note ${id}:` }),
  };
}

/** Waits until the page's client has reached the hub. */
export async function connected(page) {
  await expect(overlay(page).root.locator('.project')).not.toBeEmpty();
  await expect(overlay(page).root.locator('.presence')).not.toHaveAttribute('data-status', 'away');
}

export async function visit(page, url) {
  await page.goto(url);
  await connected(page);
}

/** Writes the files, serves the project, and opens it. */
export async function openSite(page, project, files, ...flags) {
  project.write(files);
  const site = await project.serve('.', ...flags);
  await visit(page, site.url);
  return site;
}

export async function openDemo(page, project) {
  project.copy('demo');
  await visit(page, (await project.serve()).url);
}

/** A real press at an element's middle, whatever covers or disables it. */
export async function clickAt(page, target, modifier) {
  const locator = typeof target === 'string' ? page.locator(target) : target;
  await locator.evaluate((element) => element.scrollIntoView({ block: 'nearest', behavior: 'instant' }));
  const { x, y, width, height } = await locator.boundingBox();
  if (modifier) await page.keyboard.down(modifier);
  await page.mouse.click(x + width / 2, y + height / 2);
  if (modifier) await page.keyboard.up(modifier);
}

/** Alt+P and a click. */
export async function pick(page, target) {
  await page.keyboard.press('Alt+p');
  await clickAt(page, target);
  await expect(overlay(page).comment).toBeFocused();
}

/** Alt+P, click, type, Enter. */
export async function sendNote(page, target, comment) {
  await pick(page, target);
  await page.keyboard.type(comment);
  await page.keyboard.press('Enter');
  await expect(overlay(page).comment).toBeHidden();
}

export function html(body, head = '') {
  return `<!doctype html>\n<html lang="en">\n<head><meta charset="utf-8"><title>Test</title>${head}</head>\n<body>\n${body}\n</body>\n</html>\n`;
}

/** The selection, once it is as expected. Its selector must lead back to it. */
export async function selected(project, expected) {
  await expect.poll(() => project.api('GET /selection')).toMatchObject(expected);
  const target = await project.api('GET /selection');
  const { result } = await project.api(`GET /dom?selector=${encodeURIComponent(target.selector)}`);
  expect(result).toMatchObject({ tag: target.tag, id: target.id, text: target.text, selector: target.selector });
  return target;
}

import { test as appTest } from '../support/apps.ts';
import { expect, html, openSite, overlay, sendNote, test } from '../support/browser.ts';
import { measureRefinding, REFIND_PAGES, summarize } from '../support/refind-accuracy.ts';
import { measureListRefinding } from '../support/refind-list.ts';

function expectAccurate(rows) {
  const { right, wrong, gone } = summarize(rows);
  const misses = JSON.stringify(rows.filter(({ outcome }) => outcome !== 'right'));
  expect(right, misses).toBeGreaterThanOrEqual(0.95);
  expect(wrong, misses).toBeLessThanOrEqual(0.01);
  expect(gone, misses).toBeGreaterThanOrEqual(0.99);
}

// A sample. The benchmark does this for more pages and targets.
test('targets in a real page are found again after its file is edited', async ({ page, project }) => {
  const rows = await measureRefinding(page, project, REFIND_PAGES.unseen[0], { targets: 8 });
  expectAccurate(rows);
  expect(rows.filter(({ line }) => line === 'wrong')).toEqual([]);
});

for (const keyed of [true, false])
  appTest(`items of a React list are followed through hot updates, keyed: ${keyed}`, async ({ page, makeApp }) => {
    expectAccurate(await measureListRefinding(page, makeApp(['vite', 'jsx', 'vite-react']), { keyed }));
  });

test('a pin follows its target, and a note whose target has gone is kept and listed', async ({ page, project }) => {
  const item = (name) => `<li style="height:80px">${name} <button>Edit</button></li>\n`;
  await openSite(page, project, {
    'index.html': html(`<dialog>Sure?</dialog><ul>\n${item('Ann')}${item('Bob')}</ul>`),
  });
  const button = page.locator('li', { hasText: 'Bob' }).getByRole('button');
  const { pin, root } = overlay(page);
  await sendNote(page, button, 'rename');
  await expect(pin(1)).toBeVisible();
  await page.evaluate(() => document.querySelector('dialog').showModal());
  await expect(pin(1)).toBeHidden();

  project.edit('index.html', item('Bob'), item('Cy') + item('Bob'));
  await expect(page.locator('ul').first()).toContainText('Cy');
  await expect.poll(async () => (await button.boundingBox()).y - (await pin(1).boundingBox()).y).toBeCloseTo(16, 0);

  project.edit('index.html', item('Bob'), '');
  await expect(button).toHaveCount(0);
  await expect(pin(1)).toBeHidden();
  await root.getByRole('button', { name: 'Notes' }).first().click();
  await expect(root.getByRole('dialog')).toContainText(/Not on the page now.*rename/);
  expect((await project.api('GET /notes/1/locate')).targets).toEqual([{ state: 'gone', selector: null }]);
});

import { expect } from '@playwright/test';
import axe from 'axe-core';
import { html } from './browser.ts';

export const FILE = '.deixis/artifacts/notes.html';

export const PAGE = html(`<main id="main">
<h1>Field notes</h1>
<p id="prose">Owls hunt silently at dusk.</p>
<button id="count" onclick="this.textContent = 'Count ' + ++window.count">Count 0</button>
<button id="dead">Dead</button>
<label>Name <input id="name"></label>
<label><input id="agree" type="checkbox"> Agree</label>
<details id="more"><summary>More</summary>Folded</details>
<div style="height: 1500px"></div>
<button id="hint" data-deixis-target="habits" data-deixis-request="Describe their habits">Habits</button>
<a id="spore" href="spore:diet">Diet</a>
<form id="ask" data-deixis-target="answer"><input name="question" aria-label="Question"><button>Ask</button></form>
<div style="height: 1500px"></div>
</main>
<script>window.count = 0;</script>`);

export async function save(project, content, id = 'notes') {
  if (!project.apiBase) await project.json(['start']);
  return project.api(`PUT /artifacts/${id}`, { html: content });
}

/** The viewer's parts, once its frame is ready. */
export async function showViewer(page, url) {
  await page.goto(url);
  const frame = page.frameLocator('iframe');
  await expect(frame.locator('deixis-overlay .project')).not.toBeEmpty();
  const inside = (script, argument) => frame.locator('body').evaluate(script, argument);
  return { frame, inside, status: page.getByRole('status').locator('b'), alert: page.getByRole('alert') };
}

export async function openArtifact(page, project, content = PAGE, evolve = undefined) {
  await save(project, content);
  return showViewer(page, (await project.api('POST /artifacts/notes/open', { evolve })).url);
}

export async function nextJob(project, timeoutMs = 15_000) {
  return (await project.api('POST /notes/watch', { agent: 'tester', timeoutMs })).jobs[0];
}

export function mutation(op, target_ref, fields = {}) {
  return { decision: 'mutate', intent: 'Added it', mutations: [{ op, target_ref, ...fields }] };
}

/** What axe finds in a page or a frame, each as a line. */
export async function faultsIn(frame) {
  await frame.evaluate(axe.source);
  const { violations, passes } = await frame.evaluate('axe.run({ iframes: false })');
  expect(passes.length).toBeGreaterThan(5);
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
}

/** Presses Tab until that control has the focus. */
export async function tabTo(page, control, key = 'Tab') {
  for (let presses = 0; presses < 40; presses++) {
    if (await control.evaluate((element) => element.matches(':focus'))) return;
    await page.keyboard.press(key);
  }
  throw new Error(`Tab never reaches ${control}`);
}

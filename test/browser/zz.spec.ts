import { test } from '../support/browser.ts';
import { measureRefinding, REFIND_PAGES, summarize } from '../support/refind-accuracy.ts';

for (const site of REFIND_PAGES[process.env.SET ?? 'tuned'])
  test(site.folder, async ({ page, project }) => {
    test.setTimeout(500000);
    const rows = await measureRefinding(page, project, site, {
      targets: Number(process.env.N),
      seed: Number(process.env.SEED ?? 1),
    });
    console.log(site.file, JSON.stringify(summarize(rows)));
    for (const r of rows)
      if (r.outcome !== 'right' || r.line !== 'right') console.log(r.place, r.edit, r.state, r.outcome, 'line', r.line);
  });

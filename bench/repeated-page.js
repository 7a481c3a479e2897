// A page as component libraries make them: the same few labels again and again, and classes that a build makes up.
import { randomBytes } from 'node:crypto';

const PEOPLE = ['Owner', 'Editor', 'Viewer', 'Billing', 'Support', 'Auditor'];
const PLANS = ['Starter', 'Team', 'Business'];

const styled = (name) => `class="css-${Buffer.from(name.padEnd(4)).toString('hex', 0, 4)}"`;

const row = (role) => `<div ${styled('row')}>
  <span ${styled('cell')}>${role}</span>
  <span ${styled('badge')}>Active</span>
  <button ${styled('button')}>Edit</button>
  <button ${styled('danger')}>Delete</button>
</div>`;

const plan = (name, index) => `<article ${styled('card')}>
  <h3 ${styled('title')}>${name}</h3>
  <p ${styled('price')}>$${(index + 1) * 9} a month</p>
  <a ${styled('link')} href="/plans/${index}">Learn more</a>
  <button ${styled('button')} data-testid="choose-${index}">Choose</button>
</article>`;

export const REPEATED_PAGE = {
  html: `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>Settings</title></head>
<body>
<main ${styled('page')}>
<section ${styled('list')}>
<h2 ${styled('title')}>Roles</h2>
${PEOPLE.map(row).join('\n')}
</section>
<section ${styled('grid')}>
<h2 ${styled('title')}>Plans</h2>
${PLANS.map(plan).join('\n')}
</section>
</main>
</body>
</html>
`,
  /** Each build gives every class a new name. */
  rebuild(html) {
    const names = new Map();
    return html.replace(/css-\w{8}/g, (name) => {
      if (!names.has(name)) names.set(name, `css-${randomBytes(4).toString('hex')}`);
      return names.get(name);
    });
  },
};

export async function targetOf(project, selector) {
  return (await project.api(`GET /dom?selector=${encodeURIComponent(selector)}`)).result;
}

export async function rulesOf(project, selector) {
  return (await targetOf(project, selector)).rules;
}

/** A line for each rule: selector, place, declarations. */
export function summary(rules) {
  return rules.map(({ selector, file, line, declarations }) => {
    const body = Object.entries(declarations).map((declaration) => declaration.join(': '));
    return `${selector} ${file}:${line} ${body.join('; ')}`;
  });
}

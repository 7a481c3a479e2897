export default { kit: { csp: { directives: { 'script-src': ['self'] } } } };

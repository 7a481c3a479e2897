const words = (list: string): string[] => list.split(' ');

// Shorthands where there are any: reading all 400 longhands of every element is what makes capture slow.
const BOX = words(
  'display position inset z-index float clear box-sizing width height margin padding overflow visibility opacity ' +
    'vertical-align transform transform-origin translate rotate scale filter backdrop-filter mix-blend-mode clip clip-path mask ' +
    'box-shadow outline outline-offset color font-family font-size font-weight font-style font-stretch font-variant ' +
    'font-feature-settings line-height letter-spacing word-spacing white-space word-break overflow-wrap text-align ' +
    'text-indent text-transform text-decoration text-shadow text-overflow text-wrap-style -webkit-text-fill-color ' +
    '-webkit-line-clamp -webkit-box-orient direction writing-mode order align-self justify-self grid-area ' +
    'list-style columns object-fit object-position appearance accent-color color-scheme counter-increment counter-reset',
);
const SURFACE = words('background background-clip border-top border-right border-bottom border-left border-radius');
const LAYOUT = words(
  'flex-flow justify-content justify-items align-items align-content gap grid-template-columns grid-template-rows grid-template-areas grid-auto-flow',
);
const TABLE = words('border-collapse border-spacing table-layout caption-side');
const SHAPE = words(
  'fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-linecap stroke-linejoin stroke-dasharray stroke-dashoffset stop-color text-anchor',
);
const PLACE = words(
  'display position inset float clear box-sizing width height margin padding border-width overflow order align-self ' +
    'grid-area counter-increment counter-reset',
);
const INSIDE_SVG = words('display visibility opacity color font-family font-size font-weight');

function propertiesFor(element: Element, { display, borderTopStyle, appearance }: CSSStyleDeclaration): string[] {
  if ((element as SVGElement).ownerSVGElement) return [...INSIDE_SVG, ...SHAPE];
  // Giving a native control a border or background, even its own, takes its native look away.
  const native = appearance !== 'none' && /^(in|out)set$/.test(borderTopStyle);
  const own = /flex|grid/.test(display)
    ? LAYOUT
    : display.includes('table')
      ? TABLE
      : element.localName === 'svg'
        ? SHAPE
        : [];
  return [...BOX, ...(native ? [] : SURFACE), ...own];
}

function declarations(properties: string[], computed: CSSStyleDeclaration): string {
  let text = '';
  for (const property of properties) text += `${property}:${computed.getPropertyValue(property)};`;
  return text;
}

/** The declarations that make a copy look like the element. Sizes are final, so nothing may flex or scroll. */
export function styleText(element: Element, computed: CSSStyleDeclaration): string {
  return `flex:none;scrollbar-width:none;${declarations(propertiesFor(element, computed), computed)}`;
}

/** Those that make an empty copy take up the element's room. */
export function roomText(computed: CSSStyleDeclaration): string {
  return `flex:none;visibility:hidden;border-style:solid;${declarations(PLACE, computed)}`;
}

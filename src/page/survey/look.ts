import { hash32 } from '../../core/hash.ts';
import { maskClip } from '../../core/mask.ts';
import { type Look, PIECE } from '../../protocol/survey-calls.ts';
import { safeAttributes, safeText } from '../privacy.ts';
import { scripting } from '../scripting.ts';
import { identifyingAttributes, layoutOf } from './layout.ts';

const MAX_STYLED_DESCENDANTS = 200;
const PROPERTIES = (
  'color background-color background-image background-size background-position font-family font-size font-weight font-style ' +
  'line-height letter-spacing text-align text-transform text-decoration-line text-shadow text-overflow white-space ' +
  'padding margin border-width border-style border-color border-radius box-shadow opacity filter backdrop-filter ' +
  'display visibility position top right bottom left z-index overflow float cursor transform rotate scale translate ' +
  'max-width min-height flex flex-direction flex-wrap justify-content align-items align-self order gap ' +
  'grid-template-columns grid-column vertical-align list-style-type object-fit fill stroke accent-color content ' +
  'animation-name transition-duration pointer-events'
).split(' ');
/** The rarer ones are read on the target alone, where they cost one read and not hundreds. */
const OWN_PROPERTIES = [
  ...PROPERTIES,
  ...(
    'text-indent text-wrap text-decoration-style text-decoration-thickness text-underline-offset word-spacing word-break ' +
    'overflow-wrap hyphens font-variant background-repeat object-position clip-path mix-blend-mode min-width max-height ' +
    'justify-self justify-items align-content grid-row column-count user-select resize stroke-width animation-duration'
  ).split(' '),
];
/** `getComputedStyle` turns `auto` and percentages in these into pixels, which change when the element merely moves. */
const RESOLVED_BY_LAYOUT = /^(margin|top|right|bottom|left|grid-template-columns)$/;

function stylesOf(element: Element, pseudo?: string, properties = PROPERTIES): Record<string, string> {
  const computed = getComputedStyle(element, pseudo);
  if (pseudo && /^(none|normal)$/.test(computed.content)) return {};
  const declared = pseudo ? undefined : element.computedStyleMap?.();
  const keyframes = element
    .getAnimations()
    .flatMap(({ effect, playState }) => (playState === 'finished' ? [] : (effect as KeyframeEffect).getKeyframes()));
  const animated = new Set(keyframes.flatMap((frame) => Object.keys(frame).map((name) => name.replace(/[A-Z].*/, ''))));
  const styles: Record<string, string> = {};
  for (const property of properties) {
    if (animated.has(property.replace(/-.*/, ''))) continue;
    const value = RESOLVED_BY_LAYOUT.test(property)
      ? declared?.get(property)?.toString()
      : computed.getPropertyValue(property);
    // A border that is not drawn still has the text's colour.
    if (value !== undefined && (property !== 'border-color' || computed.borderWidth !== '0px'))
      styles[property] = value;
  }
  return styles;
}

function sizeOf(element: Element): string {
  const { width, height } = element.getBoundingClientRect();
  // The layout size where there is one: a transform may be mid-animation.
  const { offsetWidth = Math.round(width), offsetHeight = Math.round(height) } = element as HTMLElement;
  return `${offsetWidth}×${offsetHeight}`;
}

/** `exact` says that hover and focus styles have been taken off. */
export function lookOf(element: Element, exact: boolean): Look {
  const { pieces, elements } = layoutOf(element);
  const own = identifyingAttributes(element);
  const hashOf = (wanted: (kind: number) => boolean): number =>
    hash32(
      pieces
        .slice(1 + own.length)
        .filter((piece) => wanted(piece & 3))
        .join(),
    );
  const inner = elements
    .slice(0, MAX_STYLED_DESCENDANTS)
    .filter((each) => each.getAnimations({ subtree: each.childElementCount === 0 }).length === 0);
  const innerStyles = inner.map((each) => [
    each === element ? {} : stylesOf(each),
    stylesOf(each, '::before'),
    stylesOf(each, '::after'),
  ]);
  const { style: _style, ...attributes } = safeAttributes(element);
  const engaged = !exact && element.matches(':hover,:focus-within');
  return {
    text: safeText(element, 200),
    textHash: hashOf((kind) => kind === PIECE.text),
    attributes,
    attributesHash: hash32(
      own.join() + ((element as HTMLInputElement).type === 'submit' ? (element as HTMLInputElement).value : ''),
    ),
    size: sizeOf(element),
    styles: Object.fromEntries(
      Object.entries(stylesOf(element, undefined, OWN_PROPERTIES)).map(([property, value]) => [
        property,
        maskClip(value, 200),
      ]),
    ),
    subtreeHash: hashOf((kind) => kind !== PIECE.text),
    descendants: elements.length - 1,
    innerStylesHash: hash32(JSON.stringify(innerStyles)),
    media: `${innerWidth}×${innerHeight} ${matchMedia('(prefers-color-scheme:dark)').matches}`,
    doubt: scripting.changedPage
      ? 'a script had changed the page'
      : engaged
        ? 'the pointer was on the target'
        : undefined,
  };
}

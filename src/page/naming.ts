import { getRole } from 'dom-accessibility-api';
import { maskClip } from '../core/mask.ts';
import { quote } from '../core/text.ts';
import { isWithheld, safeAttributes, safeText } from './privacy.ts';
import { ancestorsOf, parentOf, rootOf } from './tree.ts';

const MAX_NAME_CHARS = 100;
const MAX_TWIN_CANDIDATES = 300;
const NAMED_BY_CONTENT =
  /^(button|link|heading|cell|columnheader|rowheader|option|tab|menuitem\w*|checkbox|radio|switch|tooltip|treeitem)$/;
const LANDMARK_TAGS = /^(header|footer|main|nav|aside|section|article|form|dialog|fieldset|table)$/;
const LANDMARK_ROLES =
  /^(banner|contentinfo|main|navigation|complementary|region|search|(alert)?dialog|tabpanel|menu|toolbar)$/;

export function roleOf(element: Element): string {
  return maskClip(getRole(element) ?? '', 40);
}

/**
 * The accessible name, by its main rules. The full algorithm reads the values of fields inside labels, and private
 * text, so it cannot be used.
 */
export function nameOf(element: Element): string {
  if (isWithheld(parentOf(element))) return '';
  const attributes = safeAttributes(element);
  // Not by spreading: a form's `labels` is its field of that name.
  const textOf = (labels: ArrayLike<Element | null>): string =>
    Array.from(labels, (label) => (label ? safeText(label, MAX_NAME_CHARS) : ''))
      .join(' ')
      .trim();
  const byContent = (): string | undefined => {
    const pictured = element.querySelector('img[alt],[aria-label]');
    return textOf([element]) || (pictured ? nameOf(pictured) : '');
  };
  const name =
    textOf(attributes['aria-labelledby']?.split(/\s+/).map((id) => rootOf(element).getElementById?.(id)) ?? []) ||
    attributes['aria-label'] ||
    textOf((element as HTMLInputElement).labels ?? []) ||
    attributes.alt ||
    (NAMED_BY_CONTENT.test(roleOf(element)) && (byContent() || attributes.value)) ||
    attributes.title ||
    attributes.placeholder;
  return maskClip(name || '', MAX_NAME_CHARS);
}

/** `main › section "Profile"`: where a person would say that it is. */
export function landmarkOf(element: Element): string {
  const landmarks = ancestorsOf(element).filter(
    (each) => LANDMARK_TAGS.test(each.localName) || LANDMARK_ROLES.test(each.getAttribute('role') ?? ''),
  );
  return landmarks
    .slice(0, 3)
    .reverse()
    .map((landmark) => {
      const titled = /^(section|article|form|dialog|fieldset|table|aside)$/.test(landmark.localName);
      const heading = titled && landmark.querySelector('legend,caption,h1,h2,h3,h4,h5,h6');
      const name = nameOf(landmark) || (heading && safeText(heading, 40));
      const kind = LANDMARK_TAGS.test(landmark.localName) ? landmark.localName : landmark.getAttribute('role');
      return name ? `${kind} ${quote(name, 40)}` : kind;
    })
    .join(' › ');
}

/** The rendered elements that a person would call by the same words, in document order. It is among them. */
export function twinsOf(element: Element, name: string): Element[] {
  const text = element.textContent?.replace(/\s/g, '') ?? '';
  if ((!name && !text) || text.length > 500) return [element];
  // Comparing raw text first keeps the costly name to a few.
  const alike = [...rootOf(element).querySelectorAll(CSS.escape(element.localName))].filter(
    (other) => other.childElementCount < 20 && other.textContent?.replace(/\s/g, '') === text,
  );
  const checked = alike.length <= MAX_TWIN_CANDIDATES;
  const twins = alike.filter(
    (other) => other === element || !checked || (other.checkVisibility() && nameOf(other) === name),
  );
  return twins.includes(element) ? twins : [element];
}

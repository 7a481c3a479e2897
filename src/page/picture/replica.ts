// A masked copy of part of the page, as XHTML that an SVG image can draw. Capture libraries copy typed values, run
// custom elements' constructors and add a frame to the page; this reads the page and touches nothing.

import { maskText } from '../../core/mask.ts';
import { isWithheld, withholdsContent } from '../privacy.ts';
import { boxOf, isOurs } from '../tree.ts';
import { isTypedField } from '../typed.ts';
import type { Assets } from './assets.ts';
import { drawnChildren, outerMargin } from './drawn.ts';
import { LineMask } from './line-mask.ts';
import { roomText, styleText } from './styles.ts';
import type { View } from './view.ts';

const XHTML = 'http://www.w3.org/1999/xhtml';
const SKIPPED = /^(head|script|style|link|meta|noscript|template|source|track|foreignObject|symbol)$/;
/** Tags whose look does not come from CSS alone. Any other becomes a `div`. */
const KEPT_TAGS =
  /^(br|button|input|textarea|select|option|progress|meter|ol|ul|li|table|thead|tbody|tfoot|tr|td|th|col|colgroup|caption|fieldset|legend|details|summary)$/;
const KEPT_ATTRIBUTES = [
  'type',
  'colspan',
  'rowspan',
  'span',
  'start',
  'reversed',
  'open',
  'min',
  'max',
  'step',
  'disabled',
  'multiple',
  'size',
  'lang',
];
const BLANKED = 'background:#9994;color:transparent;';
const UNSCROLLED =
  'all:inherit;box-sizing:border-box;position:static;width:100%;height:100%;min-width:0;min-height:0;margin:0;border:0;outline:0;overflow:visible;background:none;box-shadow:none;transform:none;opacity:1;filter:none;';

/** Whether an empty box of its size lays out as it does. A table's outer rows also set its collapsed border. */
function takesOnlyRoom(
  { previousElementSibling, nextElementSibling }: Element,
  { display }: CSSStyleDeclaration,
): boolean {
  if (display === 'table-row') return !!previousElementSibling && !!nextElementSibling;
  return /^(block|flow-root|flex|grid|list-item)$/.test(display);
}

export class Replica {
  /** With no window, nothing in it loads or runs, and no CSP applies. */
  readonly #document = document.implementation.createDocument(XHTML, 'div');
  readonly #classes = new Map<string, string>();
  readonly #hoisted: Element[] = [];
  readonly #mask = new LineMask();
  readonly #assets: Assets;
  readonly #view: View;

  constructor(view: View, assets: Assets) {
    this.#view = view;
    this.#assets = assets;
  }

  draw(root: Element): { markup: string; css: string } {
    const page = this.#document.documentElement;
    page.append(this.#copy(root, true) ?? '', ...this.#hoisted);
    const css = [...this.#classes].map(([rule, name]) => `.${name}${rule}`).join('');
    return { markup: new XMLSerializer().serializeToString(page), css };
  }

  #style(copy: Element, rule: string): void {
    const name = this.#classes.get(rule) ?? `c${this.#classes.size}`;
    this.#classes.set(rule, name);
    copy.classList.add(name);
  }

  #create(tag: string): Element {
    return this.#document.createElementNS(XHTML, tag);
  }

  #copy(element: Element, isRoot = false): Element | undefined {
    if (SKIPPED.test(element.localName) || isOurs(element)) return undefined;
    const computed = getComputedStyle(element);
    const isSvg = element.namespaceURI !== XHTML;
    if (computed.display === 'none' && !isSvg) return undefined;
    if (!isSvg && takesOnlyRoom(element, computed) && this.#view.farSide(element))
      return this.#spacer(element, computed);
    const blank = !isTypedField(element) && (isRoot ? isWithheld(element) : withholdsContent(element));
    const copy = blank ? this.#create('div') : isSvg ? this.#svgShell(element) : this.#shell(element);
    const isPage = element === element.ownerDocument.documentElement;
    const floats = isRoot || computed.position === 'fixed' || element.matches(':modal,:popover-open');
    let own =
      styleText(element, computed) +
      (blank ? `${BLANKED}${computed.display === 'inline' ? this.#size(element, 'inline-block') : ''}` : '');
    this.#assets.noticeFont(computed.fontFamily);
    if (!isSvg) own += `margin-bottom:${outerMargin(element, computed, 'bottom')}px;`;
    // Their overflow is the viewport's.
    if (
      isPage ||
      (element.localName === 'body' && getComputedStyle(element.parentElement ?? element).overflow === 'visible')
    )
      own += 'overflow:visible;';
    if (isPage)
      own += `display:flow-root;${isRoot ? '' : `translate:${-element.scrollLeft}px ${-element.scrollTop}px;`}`;
    if (element.localName === 'iframe')
      own += `overflow:hidden;${computed.display === 'inline' ? 'display:inline-block;' : ''}`;
    this.#style(copy, `{${own}}`);
    if (!blank && !isTypedField(element))
      this.#fill(element, isPage || isSvg ? copy : this.#scrolled(element, copy), isSvg);
    if (!floats && computed.position !== 'sticky') return copy;
    return this.#pin(element, copy, computed, isRoot, floats);
  }

  #spacer(element: Element, computed: CSSStyleDeclaration): Element {
    // An item still counts in its list.
    const spacer = this.#create(/^(li|tr)$/.test(element.localName) ? element.localName : 'div');
    const margins = (['top', 'bottom'] as const).map(
      (side) => `margin-${side}:${outerMargin(element, computed, side)}px;`,
    );
    this.#style(spacer, `{${roomText(computed)}${margins.join('')}}`);
    return spacer;
  }

  #size(element: Element, display: string): string {
    const { width, height } = boxOf(element);
    return `display:${display};box-sizing:border-box;width:${width}px;height:${height}px;max-width:none;max-height:none;`;
  }

  /** An image cannot scroll, so what is fixed or stuck goes straight to where it is on screen. */
  #pin(
    element: Element,
    copy: Element,
    { display }: CSSStyleDeclaration,
    isRoot: boolean,
    floats: boolean,
  ): Element | undefined {
    const gap = floats ? undefined : (copy.cloneNode(false) as Element);
    gap?.setAttribute('style', 'visibility:hidden');
    const { x, y } = boxOf(element);
    const onTop = element.matches(':modal,:popover-open') ? 'z-index:2147483647;' : '';
    const size = this.#size(
      element,
      element.localName === 'html' ? 'flow-root' : display === 'inline' ? 'block' : display,
    );
    // An inline element's box is its text's, which must not wrap or shift now that it is a block.
    const inline =
      display === 'inline' && element.getClientRects().length === 1 ? 'white-space:nowrap;line-height:normal;' : '';
    const place = `position:absolute;inset:${y - this.#view.frame.y}px auto auto ${x - this.#view.frame.x}px;margin:0;transform:none;translate:none;scale:none;`;
    copy.setAttribute('style', size + place + inline + onTop);
    if (isRoot) return copy;
    if (element.matches(':modal')) {
      const backdrop = this.#create('div');
      backdrop.setAttribute(
        'style',
        `position:absolute;inset:0;${onTop}background:${getComputedStyle(element, '::backdrop').backgroundColor}`,
      );
      this.#hoisted.push(backdrop);
    }
    this.#hoisted.push(copy);
    return gap;
  }

  #scrolled({ scrollLeft, scrollTop }: Element, copy: Element): Element {
    if (!scrollLeft && !scrollTop) return copy;
    const inner = copy.appendChild(this.#create('div'));
    inner.setAttribute(
      'style',
      `${UNSCROLLED}padding:0;flex:none;grid-area:1/1/-1/-1;translate:${-scrollLeft}px ${-scrollTop}px`,
    );
    return inner;
  }

  #fill(element: Element, copy: Element, isSvg: boolean): void {
    for (const pseudo of isSvg ? [] : ['::before', '::after']) {
      const computed = getComputedStyle(element, pseudo);
      if (/^(none|normal|)$/.test(computed.content)) continue;
      this.#assets.noticeFont(computed.fontFamily);
      this.#style(copy, `${pseudo}{content:${maskText(computed.content)};${styleText(element, computed)}}`);
    }
    if (copy.localName === 'img') return;
    let children = isSvg ? drawnChildren(element) : this.#view.childrenOf(element);
    // Out of view, only its size counts, and its first and last child, whose margins may reach out of it.
    if (
      !isSvg &&
      !this.#view.shows(element) &&
      element.childElementCount > 2 &&
      /^(block|flex|grid|list-item)$/.test(getComputedStyle(element).display)
    ) {
      children = [element.firstElementChild as Element, element.lastElementChild as Element];
    }
    // Frameworks split one run of text into several nodes; masking must see it whole.
    let text = '';
    for (const child of children) {
      if (child.nodeType === Node.TEXT_NODE) text += (child as Text).data;
      if (child.nodeType !== Node.ELEMENT_NODE) continue;
      copy.append(this.#mask.of(text, element), this.#copy(child as Element) ?? '');
      text = '';
    }
    copy.append(this.#mask.of(text, element));
  }

  #shell(element: Element): Element {
    const { localName } = element;
    if (/^(img|canvas|video)$/.test(localName)) {
      const image = this.#create('img');
      image.setAttribute('src', this.#assets.pixelsOf(element as HTMLImageElement));
      return image;
    }
    if (/^(iframe|embed|object)$/.test(localName) && !(element as HTMLIFrameElement).contentDocument)
      this.#assets.missing.add('a frame from another origin');
    const copy = this.#create(KEPT_TAGS.test(localName) ? localName : 'div');
    for (const name of KEPT_ATTRIBUTES)
      if (element.hasAttribute(name)) copy.setAttribute(name, element.getAttribute(name) ?? '');
    const { value, checked, selected, placeholder, type } = element as HTMLInputElement & HTMLOptionElement;
    if (checked) copy.setAttribute('checked', '');
    if (selected) copy.setAttribute('selected', '');
    if (isTypedField(element)) {
      const shown = value ? '••••••' : maskText(placeholder);
      // As a placeholder, which a field of any type shows, and not a slider's or colour's position.
      if (!/^(range|color|file)$/.test(type)) copy.setAttribute('type', 'text');
      copy.setAttribute('placeholder', shown);
      this.#style(copy, `::placeholder{color:${getComputedStyle(element, value ? null : '::placeholder').color}}`);
    } else if (/^(input|progress|meter)$/.test(localName)) copy.setAttribute('value', maskText(String(value)));
    return copy;
  }

  #svgShell(element: Element): Element {
    const copy = this.#document.createElementNS(element.namespaceURI, element.localName);
    for (const { name, namespaceURI, value } of element.attributes) {
      if (/^(xlink:href|(?!on|data-|xmlns|class$|style$)[a-zA-Z][\w-]*)$/.test(name))
        copy.setAttributeNS(namespaceURI, name, value);
    }
    // An icon's symbol is usually defined far from where it is used.
    const used = element.localName === 'use' ? (element as SVGUseElement).href.baseVal : '';
    const symbol = used.startsWith('#') && element.ownerDocument.getElementById(used.slice(1));
    if (symbol && !isWithheld(symbol)) {
      const definitions = this.#document.createElementNS(element.namespaceURI, 'svg');
      definitions.setAttribute('style', 'position:absolute;width:0;height:0');
      definitions.append(this.#document.importNode(symbol, true));
      this.#hoisted.push(definitions);
    } else if (used) this.#assets.missing.add('an icon from a sprite file');
    return copy;
  }
}

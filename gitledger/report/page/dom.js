// Making elements. Every string becomes a text node here, so a repository's text is never read as markup.

/** @typedef {Node | string | number | boolean | null | undefined | Children} Child False and null are left out. */
/** @typedef {{readonly [place: number]: Child, length: number}} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

// Controls but for tabs and line ends, and the marks that reorder text on screen.
const UNPRINTABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Spell out the characters that would hide or reorder text. @param {string} text */
export function visible(text) {
  return text.replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] A function listens to the event of that name.
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, children);
}

/**
 * Replace what an element holds.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child} content
 */
export function fill(parent, content) {
  parent.replaceChildren();
  for (const child of /** @type {unknown[]} */ ([content]).flat(Infinity).filter(isPresent)) {
    parent.append(child instanceof Node ? child : visible(String(child)));
  }
  return parent;
}

/** Put something between those items that are present. @param {Child[]} items @param {string} separator */
export function joined(items, separator = " · ") {
  return items.filter(isPresent).map((item, place) => [place > 0 && separator, item]);
}

/** @param {unknown} value */
function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}

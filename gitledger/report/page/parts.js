// What views are put together from: cards, figures, and lists that grow on demand.

import { el, fill } from "./dom.js";
import { opened } from "./place.js";
import { counted, noun, number } from "./words.js";

/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {Child} body
 * @property {Child} [heading] By default the title.
 * @property {string} [kind] What the thing is.
 * @property {HTMLElement} [focus] Where the keyboard starts, by default at the heading.
 */

const MOST_ROWS_AT_ONCE = 100;

/** @param {Child} title @param {Child[]} content */
export function card(title, ...content) {
  return el("section", { class: "card" }, title && el("h2", {}, title), content);
}

/** Cards side by side, where there is room. @param {Child[]} cards */
export function beside(...cards) {
  return el("div", { class: "beside" }, cards);
}

/** @param {Child[]} content */
export function note(...content) {
  return el("p", { class: "note" }, content);
}

/** A lesser remark or link, after the main one on its line. @param {Child} content */
export function aside(content) {
  return [" ", el("span", { class: "details aside" }, content)];
}

/** @param {string} text */
export function command(text) {
  return el("code", {}, text);
}

/** A word of a command, as a shell must be given it. @param {string} word */
export function quoted(word) {
  return /^[\w@./:+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {string} text @param {string} colour */
export function tag(text, colour = "") {
  return el("span", { class: `tag ${colour}` }, text);
}

/** @param {([count: number, singular: string, href?: string] | false)[]} items */
export function figures(...items) {
  const figure = (/** @type {[number, string, string?]} */ [count, singular, href]) =>
    el(href ? "a" : "span", { href }, el("b", {}, number(count)), " ", noun(count, singular));
  return el(
    "p",
    { class: "figures" },
    items.map((item) => item && [figure(item), " "]),
  );
}

/** @param {([name: string, value: Child] | false | null | undefined)[]} pairs */
export function facts(...pairs) {
  return el(
    "dl",
    {},
    pairs.map((pair) => pair && [el("dt", {}, pair[0]), el("dd", {}, pair[1])]),
  );
}

/**
 * Put the first rows into a holder, and return the button that adds more and moves the focus to them.
 * @template Item
 * @param {HTMLElement} holder
 * @param {string} name Tells the list from the others of its view.
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 * @param {number} first
 */
function growing(holder, name, items, draw, first) {
  const button = el("button", { type: "button", class: "more", "data-part": name });
  const step = () => Math.min(items.length - holder.children.length, MOST_ROWS_AT_ONCE);
  function grow(/** @type {number} */ count) {
    const added = items.slice(holder.children.length, count).map(draw);
    holder.append(...added);
    const left = items.length - holder.children.length;
    fill(button, `Show ${number(step())} more${left > step() ? ` of ${number(left)}` : ""}`).hidden = !left;
    return added[0];
  }
  button.addEventListener("click", () => {
    const row = grow((opened()[name] = holder.children.length + step()));
    row.tabIndex = -1;
    (row.querySelector("a") ?? row).focus();
  });
  grow(opened()[name] ?? (items.length > first + 1 ? first : items.length));
  return button;
}

/**
 * @template Item
 * @param {string} name
 * @param {Item[]} items
 * @param {(item: Item) => Child} draw
 * @param {{first?: number, style?: string}} options
 */
export function list(name, items, draw, { first = 8, style = "rows" } = {}) {
  const holder = el("ul", { class: style });
  return [holder, growing(holder, name, items, (item) => el("li", {}, draw(item)), first)];
}

/**
 * A table whose first column names the row. On a narrow screen, the other cells go below it with their headings.
 * @template Item
 * @param {string} name
 * @param {Item[]} items
 * @param {([heading: string, cell: (item: Item) => Child] | false)[]} wanted
 */
export function table(name, items, wanted, first = 8) {
  const columns = wanted.filter((column) => column !== false);
  const body = el("tbody");
  const row = (/** @type {Item} */ item) =>
    el(
      "tr",
      {},
      columns.map(([heading, cell], place) =>
        place ? el("td", { "data-heading": heading }, cell(item)) : el("th", { scope: "row" }, cell(item)),
      ),
    );
  const head = el(
    "thead",
    {},
    el(
      "tr",
      {},
      columns.map(([heading]) => el("th", { scope: "col" }, heading)),
    ),
  );
  const style = columns.length > 3 ? "many" : null;
  return items.length > 0 && [el("table", { class: style }, head, body), growing(body, name, items, row, first)];
}

/**
 * Something that is drawn when it is unfolded.
 * @param {string} name
 * @param {Child} summary
 * @param {() => Child} draw
 */
export function fold(name, summary, draw) {
  const state = opened();
  const content = el("div", {}, state[name] ? draw() : null);
  const details = el("details", { open: Boolean(state[name]), "data-part": name }, el("summary", {}, summary), content);
  details.addEventListener("toggle", () => {
    opened()[name] = Number(details.open);
    if (details.open && !content.hasChildNodes()) fill(content, draw());
  });
  return details;
}

/** @param {string} kind @param {string} name @param {Child} [remark] @returns {View} */
export function missing(kind, name, remark) {
  const search = el("a", { href: `#search?${new URLSearchParams({ q: name })}` }, "Search for it");
  return {
    title: "Not found",
    body: card(null, el("p", {}, `This report has no ${kind} “${name}”. `, search, "."), remark),
  };
}

/** How many rows the filters leave. @param {number} count @param {string} singular @param {Child} [remark] */
export function tally(count, singular, remark) {
  return el(
    "p",
    { class: "tally" },
    el("output", {}, counted(count, singular)),
    remark && [" ", el("span", { class: "note" }, remark)],
  );
}

// Numbers, times and a repository's texts, as people read them.

import { idLink } from "./address.js";
import { el } from "./dom.js";

/** @import { Child } from "./dom.js" */

export const DAY = 86400;

const NUMBERS = new Intl.NumberFormat("en");
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
/** @type {[name: string, seconds: number][]} */
const LENGTHS = [
  ["year", 365.25 * DAY],
  ["day", DAY],
  ["hour", 3600],
  ["minute", 60],
];

/** @param {number} value */
export function number(value) {
  return NUMBERS.format(value);
}

/** @param {number} count @param {string} singular */
export function noun(count, singular) {
  return count === 1
    ? singular
    : singular.replace(/y$/, (end) => (singular === "day" ? end : "ie")).replace(/x$/, "xe") + "s";
}

/** Such as "1 fix" or "1,200 entities". @param {number} count @param {string} singular */
export function counted(count, singular) {
  return `${number(count)} ${noun(count, singular)}`;
}

/** @param {number} share */
export function percent(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** In whole units that have passed. @param {number} seconds */
export function duration(seconds) {
  const [name, length] = LENGTHS.find(([, length]) => seconds >= 2 * length) ?? ["minute", 60];
  return seconds < 60 ? "under a minute" : counted(Math.floor(seconds / length), name);
}

/** The parts of a time, in UTC. @param {number} time */
export function calendar(time) {
  const date = new Date(1000 * time);
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth(),
    monthName: MONTHS[date.getUTCMonth()],
    day: date.getUTCDate(),
  };
}

/** Such as 2019-07-31. @param {number} time */
export function isoDay(time) {
  return new Date(1000 * time).toISOString().split("T")[0];
}

/** @param {number | null} time */
export function day(time) {
  return time === null ? "no date" : el("time", { datetime: isoDay(time), title: moment(time) }, isoDay(time));
}

/** @param {number | null} time */
export function moment(time) {
  return time === null
    ? "no date"
    : `${isoDay(time)} ${new Date(1000 * time).toISOString().split("T")[1].slice(0, 5)} UTC`;
}

/**
 * A line in which what stands between backticks is code, and Markdoc's `{% ref "WORK-1" /%}` is that id.
 * @param {string} text
 * @param {(id: string) => Child} drawId
 * @returns {Child}
 */
export function inline(text, drawId = (id) => id) {
  const plain = (/** @type {string} */ part) =>
    part.split(/\{% *(?:x?ref) +"([^"]+)"[^%]*%\}/).map((each, place) => (place % 2 ? drawId(each) : each));
  // The second pattern is the older way to quote: `like this'.
  const parts = text.split(/(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)|`([^`']+)'/s);
  return parts.map(
    (part, place) => part !== undefined && place % 4 !== 1 && (place % 4 ? el("code", {}, part) : plain(part)),
  );
}

/** The same with bold type and links to ids, for what is known to be Markdown. @param {string} text @returns {Child} */
export function marked(text) {
  const parts = text.split(/(?<![\w`/*])\*\*(?=[^\s/*])((?:[^`*]|`[^`]*`)+)\*\*/);
  return parts.map((part, place) => (place % 2 ? el("strong", {}, inline(part, idLink)) : inline(part, idLink)));
}

/** Markdown's paragraphs, headings, items and fenced code. Its links and HTML stay text. @param {string} text */
export function prose(text) {
  const parts = text.replaceAll("\r\n", "\n").split(/^ *```[^`\n]*\n(.*?)^ *```+ *$/ms);
  return el(
    "div",
    { class: "prose" },
    parts.map((part, place) => (place % 2 ? el("pre", {}, part) : blocks(part))),
  );
}

/** @param {string} text */
function blocks(text) {
  return text.split(/\n\s*\n|\n(?= *(?:[-*+|]|\d+\.|#+) )|(?<=^#+ .*)\n/m).map((block) => {
    const [, indent = "", mark = "", rest = block] = /^\n*( *)([-*+]|\d+\.|#+) +(.*)/s.exec(block) ?? [];
    if (!rest.trim()) return null;
    if (mark.startsWith("#")) return el("h3", {}, marked(rest));
    const item = mark && { class: indent ? "item nested" : "item", "data-mark": mark.length > 1 ? mark : "•" };
    return el("p", item || {}, marked(rest));
  });
}

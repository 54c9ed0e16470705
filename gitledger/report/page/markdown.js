// The little Markdown that subjects and tasks use. HTML in them stays text, and only http(s) links leave the page.

import { entitiesCalled, externalLink, fileLink, fileNamed, idLink } from "./address.js";
import { el } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Entity } from "./model.js" */

// Code between backticks, or in the older way to quote: `like this'.
const CODE = /(?<!`)(?<ticks>`+)(?!`)(?<code>.+?)(?<!`)\k<ticks>(?!`)|`(?<quoted>[^`']+)'/;
// Markdoc's way to name an entity: {% ref "WORK-1" /%}.
const REFERENCE = /\{% *x?ref +"(?<reference>[^"]+)"[^%]*%\}/;
const LINK = /!?\[(?<label>[^[\]]+)\]\((?:<(?<spaced>[^<>]+)>|(?<target>(?:[^\s()]|\([^\s()]*\))+))(?: +"[^"]*")?\)/;
const BOLD = /(?<![\w`/*])\*\*(?=[^\s/*])(?<bold>(?:[^`*]|`[^`]*`)+)\*\*/;
const WEB_ADDRESS = /<(?<bracketed>https?:\/\/[^\s<>]+)>|(?<bare>https?:\/\/[^\s<>`]*[^\s<>`.,;:!?)\]'"*])/;
// A word that is no part of a path.
const WORD = /(?<![\w/.-])(?<word>[A-Za-z]\w*(?:[.-]\w+)*)/;

const IN_A_SUBJECT = anyOf(CODE, REFERENCE);
const IN_A_TITLE = anyOf(CODE, REFERENCE, LINK, BOLD);
const IN_A_TEXT = anyOf(CODE, REFERENCE, LINK, BOLD, WEB_ADDRESS, WORD);

/** @param {RegExp[]} patterns */
function anyOf(...patterns) {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "gs");
}

/**
 * Draw each match of a pattern, and keep the text between the matches.
 * @param {string} text
 * @param {RegExp} pattern
 * @param {(groups: Record<string, string | undefined>) => Child} draw Returns nothing to keep a match as text.
 */
function withMatches(text, pattern, draw) {
  /** @type {Child[]} */
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    const groups = match.groups ?? {};
    const code = groups.code ?? groups.quoted;
    const drawn = code ? el("code", {}, code) : draw(groups);
    if (!drawn) continue;
    parts.push(text.slice(end, match.index), drawn);
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

/** A line such as a commit's subject, with its code marked. It has no links. @param {string} text @returns {Child} */
export function inline(text) {
  return withMatches(text, IN_A_SUBJECT, ({ reference }) => reference);
}

/**
 * Markdown that will stand inside a link, so that its own links are only their labels.
 * @param {string} text
 * @returns {Child}
 */
function unlinked(text) {
  return withMatches(text, IN_A_TITLE, ({ reference, label, bold }) => {
    const inner = label ?? bold;
    return inner ? unlinked(inner) : reference;
  });
}

/**
 * An entity's title without the id that many titles begin with, since that is shown beside it.
 * @param {Entity} entity
 */
export function titleAfterId({ id, title }) {
  if (!title?.toLowerCase().startsWith(id.toLowerCase())) return title ?? "";
  // An id such as "search" may just be the title's first word, so it is dropped only before a colon or a dash.
  const separator = /[\d-]/.test(id) ? /^(?::? +(?:[-–—:] +)?|$)/ : /^(?:: +| +[-–—] +|$)/;
  const rest = title.slice(id.length);
  return separator.test(rest) ? rest.replace(separator, "") : title;
}

/** An entity's id and title. @param {Entity} entity @param {HTMLElement} id How to draw the id. */
export function idAndTitle(entity, id = el("b", {}, entity.id)) {
  return [id, " ", unlinked(titleAfterId(entity))];
}

/** A field's name as words: `created_date` and `createdDate` become "created date". @param {string} field */
export function fieldName(field) {
  return field.replaceAll("_", " ").replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`);
}

/**
 * A line of Markdown, with its code, bold type and links. The id of an entity becomes a link too.
 * @param {string} text
 * @param {string} [path] The file that has the text, from which its relative links start.
 * @returns {Child}
 */
export function marked(text, path = "") {
  return withMatches(text, IN_A_TEXT, ({ reference, label, spaced, target, bold, bracketed, bare, word }) => {
    const webAddress = bracketed ?? bare;
    if (reference) return idLink(reference);
    if (label) return link(label, spaced ?? target ?? "", path);
    if (bold) return el("strong", {}, marked(bold, path));
    if (webAddress) return externalLink(webAddress, webAddress);
    // An id such as "search" is also an ordinary word.
    return word && /[\d-]/.test(word) && entitiesCalled(word).length > 0 && idLink(word);
  });
}

/**
 * A link to the web, or to a file that the page knows. Any other is text.
 * @param {string} label
 * @param {string} target
 * @param {string} path
 */
function link(label, target, path) {
  if (/^https?:\/\//i.test(target)) return externalLink(target, unlinked(label));
  const file = fileNamed(resolved(target, path));
  return file ? fileLink(file, {}, unlinked(label)) : el("span", { title: target }, unlinked(label));
}

/** The path in the repository that a relative link means. @param {string} target @param {string} from */
function resolved(target, from) {
  const parts = target.startsWith("/") ? [] : from.split("/").slice(0, -1);
  for (const part of target
    .replace(/[#?].*/s, "")
    .replaceAll("%20", " ")
    .split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** Markdown's paragraphs, headings, items and fenced code. @param {string} text @param {string} path Its file. */
export function prose(text, path) {
  const parts = text.replaceAll("\r\n", "\n").split(/^ *```[^`\n]*\n(.*?)^ *```+ *$/ms);
  return el(
    "div",
    { class: "prose" },
    parts.map((part, place) => (place % 2 ? el("pre", {}, part) : blocks(part, path))),
  );
}

/** @param {string} text @param {string} path */
function blocks(text, path) {
  return text.split(/\n\s*\n|\n(?= *(?:[-*+|]|\d+\.|#+) )|(?<=^#+ .*)\n/m).map((block) => {
    const [, indent = "", mark = "", rest = block] = /^\n*( *)([-*+]|\d+\.|#+) +(.*)/s.exec(block) ?? [];
    if (!rest.trim()) return null;
    if (mark.startsWith("#")) return el("h3", {}, marked(rest, path));
    const item = mark && { class: indent ? "item nested" : "item", "data-mark": mark.length > 1 ? mark : "•" };
    return el("p", item || {}, marked(rest, path));
  });
}

// What a commit did to entities.

import { entityLink } from "../address.js";
import { groupBy } from "../counts.js";
import { data } from "../data.js";
import { el } from "../dom.js";
import { fieldName, idAndTitle, inline, marked } from "../markdown.js";
import { isSameId, matches } from "../matching.js";
import { entities } from "../model.js";
import { list } from "../parts.js";

/** @import { EventRow } from "../data.js" */
/** @import { Child } from "../dom.js" */

/** @type {Record<string, string>} */
const MARKS = { checked: "☑", unchecked: "☐", added: "+", removed: "−" };
/** @type {Record<string, string>} */
const PLAIN_KINDS = {
  created: "created",
  deleted: "deleted",
  content: "text edited",
  resolution: "resolution written",
};

/** @param {string} action @param {number} text @param {string} path The entity's file. @param {string} label */
export function criterion(action, text, path, label = action) {
  return [
    el("span", { class: `mark ${action}`, role: "img", "aria-label": label }, MARKS[action]),
    " ",
    marked(data.texts.text[text], path),
  ];
}

/** @typedef {{weight: number, text: string, draw: () => Child}} Line It is drawn only if it is shown. */

const LONGEST_VALUE = 80;

/** @param {string} value */
const short = (value) => inline(value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value);

/**
 * The lines that tell an event. Their weights put a new status first, and then what is ticked.
 * @param {EventRow} event
 * @returns {Line[]}
 */
function linesOf({ entity, kind, path, archives, attributes, criteria }) {
  const plain = (/** @type {number} */ weight, /** @type {string} */ text) => ({ weight, text, draw: () => text });
  return [
    ...(kind in PLAIN_KINDS ? [plain(kind === "content" ? 0 : kind === "created" ? 5 : 3, PLAIN_KINDS[kind])] : []),
    ...(path === null ? [] : [plain(archives ? 3 : 0, `${archives ? "archived as" : "moved to"} ${path}`)]),
    ...attributes
      .filter(([, , to]) => kind !== "created" || to)
      .map(([field, from, to]) => ({
        weight: field === "status" ? 4 : 0,
        text: `${field} ${fieldName(field)}: ${from ?? ""} ${to ?? ""}`,
        draw: () => [
          `${fieldName(field)}: `,
          from ? [el("del", {}, short(from)), " → "] : null,
          el("ins", {}, to ? short(to) : "(none)"),
        ],
      })),
    ...criteria.map(([text, action]) => ({
      weight: action === "checked" ? 2 : 1,
      text: data.texts.text[text],
      draw: () => criterion(action, text, entities[entity].path),
    })),
  ];
}

/** @param {EventRow} event @param {string[]} words */
export function eventMatches(event, words) {
  if (!words.length) return true;
  const { id, former_ids, title, path } = entities[event.entity];
  const texts = [id, ...former_ids, title, path, ...linesOf(event).map((line) => line.text)];
  return words.every((word) => matches([word], ...texts) || former_ids.some((each) => isSameId(each, word)));
}

/**
 * The lines of some events by weight, with those that a search found first.
 * @param {EventRow[]} own
 * @param {string[]} words
 */
function orderedLines(own, words) {
  const lines = own.flatMap(linesOf);
  for (const line of lines) if (words.some((word) => matches([word], line.text))) line.weight += 10;
  return lines.sort((a, b) => b.weight - a.weight);
}

/** @param {EventRow[]} own One entity's events in one commit. @param {string[]} words */
export function changes(own, words = []) {
  const name = `changes ${own[0].commit} ${own[0].entity}`;
  return list(name, orderedLines(own, words), (line) => line.draw(), { first: 5, style: "changes" });
}

/** @param {EventRow[]} own The events of one commit. @param {string[]} words */
export function changesByEntity(own, words = []) {
  const groups = [...groupBy(own, (event) => entities[event.entity])].map(([entity, events]) => ({
    entity,
    events,
    weight: orderedLines(events, words)[0]?.weight ?? 0,
  }));
  return list(
    `entities ${own[0].commit}`,
    groups.sort((a, b) => b.weight - a.weight),
    ({ entity, events }) => [
      entityLink(entity, idAndTitle(entity)),
      entity.former_ids.filter((id) => words.some((word) => isSameId(id, word))).map((id) => ` (formerly ${id})`),
      changes(events, words),
    ],
    { first: 3, style: "touched" },
  );
}

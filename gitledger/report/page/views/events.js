// What a commit did to entities.

import { entityLink } from "../address.js";
import { groupBy } from "../counts.js";
import { data } from "../data.js";
import { el } from "../dom.js";
import { entities } from "../model.js";
import { list } from "../parts.js";
import { inline, marked } from "../words.js";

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

/** @param {string} action @param {number} text @param {string} label */
export function criterion(action, text, label = action) {
  return [
    el("span", { class: `mark ${action}`, role: "img", "aria-label": label }, MARKS[action]),
    " ",
    marked(data.texts.text[text]),
  ];
}

/** Each is drawn only if it is shown. @param {EventRow} event @returns {(() => Child)[]} */
function linesOf({ kind, path, archives, attributes, criteria }) {
  return [
    ...(kind in PLAIN_KINDS ? [() => PLAIN_KINDS[kind]] : []),
    ...(path === null ? [] : [() => `${archives ? "archived as" : "moved to"} ${path}`]),
    ...attributes
      .filter(([, , to]) => kind !== "created" || to)
      .map(([field, from, to]) => () => [
        `${field}: `,
        from ? [el("del", {}, inline(from)), " → "] : null,
        el("ins", {}, to ? inline(to) : "(none)"),
      ]),
    ...criteria.map(
      ([text, action]) =>
        () =>
          criterion(action, text),
    ),
  ];
}

/** @param {EventRow[]} own One entity's events in one commit. */
export function changes(own) {
  const name = `changes ${own[0].commit} ${own[0].entity}`;
  return list(name, own.flatMap(linesOf), (draw) => draw(), { first: 4, style: "changes" });
}

/** @param {EventRow[]} own The events of one commit. */
export function changesByEntity(own) {
  return list(
    `entities ${own[0].commit}`,
    [...groupBy(own, (event) => entities[event.entity])],
    ([entity, events]) => [
      entityLink(entity, [el("b", {}, entity.id), " ", inline(entity.title ?? "")]),
      changes(events),
    ],
    { first: 3, style: "touched" },
  );
}

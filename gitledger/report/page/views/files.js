// The list of files.

import { activityOf, ORDERS, sorted } from "../activity.js";
import { fileKey, fileLink, folderLink, listLink } from "../address.js";
import { authorCount } from "../counts.js";
import { filtered, menu, periodSwitches, searchBox } from "../filters.js";
import { fileMatches, wordsOf } from "../matching.js";
import { files } from "../model.js";
import { card, note, table, tally } from "../parts.js";
import { periodOf } from "../periods.js";
import { day, number } from "../words.js";

/** @import { Filters, Route } from "../address.js" */
/** @import { Option } from "../filters.js" */
/** @import { File } from "../model.js" */
/** @import { View } from "../parts.js" */
/** @import { Span } from "../periods.js" */

/** @type {Option[]} */
const KINDS = [
  ["", "Source and tests"],
  ["all", "All files at HEAD"],
  ["gone", "Files that are gone"],
];

/** @param {File} file */
export function isHotSpot({ role, goneKey }) {
  return !goneKey && (role === "source" || role === "test");
}

/** @param {File[]} some @param {Span | null} period @param {string | null} [order] */
export function filesIn(some, period, order) {
  const rows = some.map((file) => ({ file, ...activityOf(file.commits, period) }));
  return sorted(
    rows.filter((row) => !period || row.commits.length),
    order,
  );
}

/** @param {File} file */
export function scopeOf(file) {
  return { file: file.path, key: fileKey(file) };
}

/** @param {ReturnType<typeof filesIn>} rows @param {Filters} scope */
export function fileTable(rows, scope, first = 50) {
  return table(
    "files",
    rows,
    [
      ["File", ({ file }) => [fileLink(file, scope), file.goneKey && " (gone)"]],
      ["Commits", ({ commits }) => number(commits.length)],
      [
        "Fixes",
        ({ file, fixes }) =>
          fixes.length ? listLink("fixes", { ...scopeOf(file), ...scope }, number(fixes.length)) : "0",
      ],
      ["Authors", ({ commits }) => number(authorCount(commits))],
      ["Latest (UTC)", ({ latest }) => (latest === null ? "–" : day(latest))],
    ],
    first,
  );
}

/** @param {Route} route @returns {View} */
export function filesView(route) {
  if (!files.some(isHotSpot)) route.filters.kind ||= "all";
  const controls = [
    searchBox(route, "Filter by path"),
    menu(route, "kind", "Which files", KINDS),
    menu(route, "sort", "Order", ORDERS),
    periodSwitches(route),
  ];
  return {
    title: "Files",
    body: filtered(route, controls, () => {
      const { q, kind, sort, period } = route.filters;
      const words = wordsOf(q);
      const found = files.filter((file) => fileMatches(file, words));
      const wanted = found.filter((file) => (kind ? Boolean(file.goneKey) === (kind === "gone") : isHotSpot(file)));
      const rows = filesIn(wanted, periodOf(period), sort);
      return card(
        null,
        tally(rows.length, "file", [
          "Each is followed through renames. Commits by bots do not count. ",
          folderLink(".", { period }, "By folder"),
        ]),
        fileTable(rows, { period }),
        words.length > 0 &&
          found.length > wanted.length &&
          note(listLink("search", { q }, "Files of other kinds match too")),
      );
    }),
  };
}

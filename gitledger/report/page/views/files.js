// The files, and one of them.

import { activityOf, ORDERS, sorted } from "../activity.js";
import { address, featureLink, fileKey, fileLink, fileNamed, filesByPath, forgeLink, listLink } from "../address.js";
import { activityCard, ageCard, authorsCard, commitsCard, fixesCard, ownersCard, tasksCard } from "../cards.js";
import { authorCount, ranked } from "../counts.js";
import { data } from "../data.js";
import { joined } from "../dom.js";
import { filtered, menu, periodSwitches, searchBox } from "../filters.js";
import { fileMatches, wordsOf } from "../matching.js";
import { files } from "../model.js";
import { beside, card, figures, missing, note, table, tally } from "../parts.js";
import { periodOf, within } from "../periods.js";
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
function scopeOf(file) {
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
        tally(rows.length, "file", "Each is followed through renames. Commits by bots do not count."),
        fileTable(rows, { period }),
        words.length > 0 &&
          found.length > wanted.length &&
          note(listLink("search", { q }, "Files of other kinds match too")),
      );
    }),
  };
}

/** @param {Route} route @returns {View} */
export function fileView(route) {
  const file = fileNamed(route.name, route.filters.key);
  if (!file)
    return missing(
      "file",
      route.name,
      note(listLink("files", { q: route.name, kind: "all" }, "Files with that in their path")),
    );
  const twins = (filesByPath.get(file.path) ?? []).filter((other) => other !== file);
  const onForge =
    data.forge && !file.goneKey && data.forge.file + file.path.split("/").map(encodeURIComponent).join("/");
  const about = joined([
    Boolean(file.goneKey) && "HEAD no longer has it",
    file.formerPaths.length > 0 && `Once ${file.formerPaths.join(", ")}`,
    twins.length > 0 && [
      "Other files have had this path: ",
      joined(
        twins.map((twin) => fileLink(twin)),
        ", ",
      ),
    ],
    onForge ? forgeLink(onForge, "Open on the forge") : null,
  ]);
  return {
    title: file.path,
    kind: file.role && file.role !== "other" ? `File · ${file.role}` : "File",
    body: [about.length > 0 && note(about), filtered(route, periodSwitches(route), () => history(route, file))],
  };
}

/** @param {Route} route @param {File} file */
function history(route, file) {
  const scope = { ...scopeOf(file), period: route.filters.period };
  const period = periodOf(scope.period);
  const { commits, fixes } = activityOf(file.commits, period);
  const features = ranked(
    commits.flatMap((commit) => commit.feature ?? []),
    (feature) => feature,
  );
  return [
    figures(
      [commits.length, "commit", address("commits", "", scope)],
      [fixes.length, "fix", address("fixes", "", scope)],
      [authorCount(commits), "author"],
    ),
    activityCard(route, file.commits, period, scope),
    beside(commitsCard("Commits", commits), fixesCard("Fixes", fixes)),
    !file.goneKey && beside(ownersCard(file.blame, scopeOf(file), "of it at HEAD"), ageCard(file.blame)),
    tasksCard(commits),
    beside(
      authorsCard(commits, scope),
      features.length > 0 &&
        card(
          "Features",
          table("features", features, [
            ["Feature", ([feature]) => featureLink(feature, { period: scope.period })],
            ["Commits", ([, own]) => number(own.length)],
          ]),
        ),
    ),
    commitsCard("Commits by bots, which do not count above", within(period, file.botCommits)),
  ];
}

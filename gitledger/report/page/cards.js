// The cards that say the same of any set of commits: all of HEAD's, a feature's, a file's or a release's.

import { address, featureLink, fileKey, fileLink, listLink, personLink } from "./address.js";
import { barChart } from "./charts.js";
import { entitiesOf, groupBy, latestTime, ranked, sum } from "./counts.js";
import { el, joined } from "./dom.js";
import { hasLines, lastActive } from "./model.js";
import { aside, card, command, list, note, table } from "./parts.js";
import { axisOver, fixesWithin, spanOf, spelled, within } from "./periods.js";
import { commitRow, entityRow, fixRow } from "./rows.js";
import { counted, day, number, percent } from "./words.js";

/** @import { Filters, Route } from "./address.js" */
/** @import { Commit, Written } from "./model.js" */
/** @import { Span } from "./periods.js" */

/**
 * Commits and fixes over time.
 * @param {Route} route
 * @param {Commit[]} commits Of all time.
 * @param {Span | null} period
 * @param {Filters} scope What selects these commits in the lists.
 */
export function activityCard(route, commits, period, scope) {
  const span = period ?? spanOf(commits.map((commit) => commit.time));
  const shown = within(period, commits);
  if (!span || !shown.length) return null;
  const axis = axisOver(span);
  const fixes = fixesWithin(period, commits);
  const totals = axis.columns.map((column) => within(column, shown).length);
  const fixCounts = axis.columns.map((column) => within(column, fixes).length);
  const series = [
    { label: "fixes", colour: "fix", values: fixCounts },
    { label: "other commits", colour: "commit", values: totals.map((total, place) => total - fixCounts[place]) },
  ];
  const describe = (/** @type {number} */ place) =>
    `${counted(totals[place], "commit")}, ${counted(fixCounts[place], "fix")}` +
    (fixCounts[place] ? ` (${percent(fixCounts[place] / totals[place])})` : "");
  function links(/** @type {number} */ place) {
    const filters = { period: spelled(axis.columns[place]) };
    const zoom = el("a", { href: address(route.view, route.name, { ...route.filters, ...filters }) }, "Zoom in");
    return (
      totals[place] > 0 &&
      joined([
        listLink("commits", { ...scope, ...filters }, "Commits"),
        fixCounts[place] > 0 && listLink("fixes", { ...scope, ...filters }, "Fixes"),
        axis.unit !== "day" && zoom,
      ])
    );
  }
  const outside = shown.length - sum(totals);
  return card(
    `Commits per ${axis.unit}`,
    barChart("Commits and fixes", axis, series, describe, links),
    outside > 0 && note(`Not drawn: ${counted(outside, "commit")} with no date or an unlikely one.`),
  );
}

/** Without the layer `lines`, say what is missing and how to get it. @param {string} what */
export function needsLines(what) {
  return (
    !hasLines &&
    note(
      `This report lacks ${what}. For that, run `,
      command("gitledger index --with lines"),
      " once, and write the report again.",
    )
  );
}

/**
 * Who wrote the lines that HEAD has. Their commits stand beside that, since one commit can write many lines.
 * @param {Written[]} blame
 * @param {string} lines Which lines they are, such as "at HEAD".
 * @param {Commit[]} commits The commits of all time to the same file, folder or feature.
 * @param {Filters} scope What selects these commits in the lists.
 */
export function ownersCard(blame, lines, commits, scope) {
  const byPerson = groupBy(commits, (commit) => commit.person);
  function commitCount(/** @type {{person: string | null}} */ { person }) {
    const own = byPerson.get(person ?? "")?.length ?? 0;
    return person === null ? "–" : own ? listLink("commits", { ...scope, person, period: null }, number(own)) : "0";
  }
  const total = sum(blame.map((written) => written.lines));
  const owners = [...groupBy(blame, ({ commit }) => commit?.person ?? null)]
    .map(([person, written]) => ({ person, lines: sum(written.map((each) => each.lines)) }))
    .sort((a, b) => b.lines - a.lines);
  return card(
    "Owners",
    needsLines("owners and the age of the code") || [
      note(total ? `Who wrote the ${counted(total, "line")} ${lines}.` : `There are no lines ${lines}.`),
      table("owners", owners, [
        ["Person", ({ person }) => personLink(person)],
        ["Lines", (owner) => number(owner.lines)],
        ["Share", (owner) => percent(owner.lines / total)],
        ["Commits", commitCount],
        ["Last active", ({ person }) => (person === null ? "–" : day(lastActive.get(person) ?? null))],
      ]),
    ],
  );
}

/** When the lines that HEAD has were written. @param {Written[]} blame */
export function ageCard(blame) {
  const span = spanOf(blame.map(({ commit }) => commit?.time ?? null));
  if (!span) return null;
  const axis = axisOver(span);
  const values = axis.columns.map(({ from, to }) =>
    sum(
      blame.map(({ commit, lines }) => (commit?.time != null && from <= commit.time && commit.time < to ? lines : 0)),
    ),
  );
  const total = sum(blame.map((written) => written.lines));
  const describe = (/** @type {number} */ place) =>
    `${counted(values[place], "line")} (${percent(values[place] / total)})`;
  return card(
    "Age of the code",
    note(`The same lines, by the ${axis.unit} in which they were written.`),
    barChart("Age of the code", axis, [{ label: "lines", colour: "commit", values }], describe),
    total > sum(values) && note(`Not drawn: ${counted(total - sum(values), "line")} of unknown age.`),
  );
}

/** @param {Commit[]} commits @param {Filters} scope */
export function authorsCard(commits, scope) {
  const authors = ranked(
    commits.filter((commit) => commit.person !== null),
    (commit) => commit.person,
  );
  return (
    authors.length > 0 &&
    card(
      "Authors",
      table("authors", authors, [
        ["Person", ([person]) => personLink(person, { period: scope.period })],
        ["Commits", ([person, own]) => listLink("commits", { ...scope, person }, number(own.length))],
        ["Latest (UTC)", ([, own]) => day(latestTime(own))],
      ]),
    )
  );
}

/**
 * The source and test files that some commits change. As in every count of a file's commits, bots do not count.
 * @param {Commit[]} commits
 * @param {Filters} scope What selects these commits in the lists.
 */
export function filesCard(commits, scope) {
  const changed = commits
    .flatMap((commit) => (commit.isRoutine ? [] : commit.files))
    .filter(({ role }) => role === "source" || role === "test");
  return (
    changed.length > 0 &&
    card(
      "Source and test files",
      table(
        "files",
        ranked(changed, (file) => file),
        [
          ["File", ([file]) => [fileLink(file), file.goneKey && " (gone)"]],
          [
            "Commits",
            ([file, own]) => listLink("commits", { ...scope, file: file.path, key: fileKey(file) }, number(own.length)),
          ],
        ],
      ),
    )
  );
}

/** @param {Commit[]} commits @param {Filters} scope */
export function featuresCard(commits, scope) {
  const features = ranked(
    commits.flatMap((commit) => commit.feature ?? []),
    (feature) => feature,
  );
  return (
    features.length > 0 &&
    card(
      "Features",
      table("features", features, [
        [
          "Feature",
          ([feature]) => [
            listLink("commits", { ...scope, feature: feature.name }, feature.name),
            aside(featureLink(feature, { period: scope.period }, "whole feature")),
          ],
        ],
        ["Commits", ([{ name }, own]) => listLink("commits", { ...scope, feature: name }, number(own.length))],
      ]),
    )
  );
}

/** @param {string} title @param {Commit[]} commits */
export function commitsCard(title, commits) {
  return commits.length > 0 && card([title, count(commits)], list(title, commits, commitRow));
}

/** @param {string} title @param {Commit[]} fixes */
export function fixesCard(title, fixes) {
  return fixes.length > 0 && card([title, count(fixes)], list(title, fixes, fixRow), needsLines("each fix’s suspect"));
}

/** @param {Commit[]} commits */
export function tasksCard(commits) {
  const tasks = entitiesOf(commits);
  return tasks.length > 0 && card(["Tasks and plans", count(tasks)], list("tasks", tasks, entityRow));
}

/** A length, beside a heading. @param {unknown[]} items */
export function count(items) {
  return [" ", el("span", { class: "count" }, number(items.length))];
}

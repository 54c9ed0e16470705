// The people, and one of them.

import { activityOf, ORDERS, sorted } from "../activity.js";
import { address, folderLink, listLink, personLink } from "../address.js";
import { activityCard, commitsCard, featuresCard, fixesCard, tasksCard } from "../cards.js";
import { foldersOf, groupBy } from "../counts.js";
import { joined } from "../dom.js";
import { filtered, menu, periodSwitches, searchBox } from "../filters.js";
import { matches, namesOf, wordsOf } from "../matching.js";
import { allCommits, headCommits, lastActive, otherNames, pullRequests } from "../model.js";
import { aside, beside, card, figures, missing, note, table, tally } from "../parts.js";
import { periodOf, within } from "../periods.js";
import { counted, day, number } from "../words.js";

/** @import { Filters, Route } from "../address.js" */
/** @import { View } from "../parts.js" */

const commitsByPerson = groupBy(headCommits, (commit) => commit.person);

/** The people whose names match, with their commits on HEAD. @param {Filters} filters */
export function peopleMatching({ q, sort, period }) {
  const [words, span] = [wordsOf(q), periodOf(period)];
  const found = [...lastActive.keys()].filter((person) => matches(words, ...namesOf(person)));
  return sorted(
    found.map((person) => ({ person, ...activityOf(commitsByPerson.get(person) ?? [], span) })),
    sort,
  );
}

/** @param {string} person */
function alsoKnownAs(person) {
  const names = otherNames.get(person) ?? [];
  return names.length > 0 && `Also commits as ${names.join(", ")}`;
}

/** @param {ReturnType<typeof peopleMatching>} rows @param {Filters} scope */
export function peopleTable(rows, { period, q }, first = 50) {
  // A person who was found by another name is shown with it.
  const alias = (/** @type {string} */ person) => !matches(wordsOf(q), person) && aside(alsoKnownAs(person));
  return table(
    "people",
    rows,
    [
      ["Person", ({ person }) => [personLink(person, { period }), alias(person)]],
      ["Commits", ({ commits }) => number(commits.length)],
      [
        "Fixes",
        ({ person, fixes }) => (fixes.length ? listLink("fixes", { person, period }, number(fixes.length)) : "0"),
      ],
      ["Latest (UTC)", ({ latest }) => (latest === null ? "–" : day(latest))],
    ],
    first,
  );
}

/** @param {Route} route @returns {View} */
export function peopleView(route) {
  const controls = [searchBox(route, "Filter by name"), menu(route, "sort", "Order", ORDERS), periodSwitches(route)];
  return {
    title: "People",
    body: filtered(route, controls, () => {
      const rows = peopleMatching(route.filters).filter((row) => row.commits.length);
      const count = tally(rows.length, "author", "A person’s names and addresses count as one.");
      return card(null, count, peopleTable(rows, route.filters));
    }),
  };
}

/** @param {Route} route @returns {View} */
export function personView(route) {
  const named = lastActive.has(route.name) ? [{ person: route.name }] : peopleMatching({ q: route.name });
  if (named.length !== 1) return missing("person", route.name);
  const [{ person }] = named;
  const elsewhere = allCommits.filter((commit) => commit.person === person && !commit.isOnHead).length;
  const about = joined([
    alsoKnownAs(person),
    ["Last active on ", day(lastActive.get(person) ?? null), " (UTC), as an author or co-author on any ref"],
    elsewhere > 0 && listLink("commits", { person, refs: "all" }, `${counted(elsewhere, "commit")} not on HEAD`),
  ]);
  return {
    title: person,
    kind: "Person",
    body: [note(about), filtered(route, periodSwitches(route), () => work(route, person))],
  };
}

/** @param {Route} route @param {string} person */
function work(route, person) {
  const scope = { person, period: route.filters.period };
  const [all, period] = [commitsByPerson.get(person) ?? [], periodOf(scope.period)];
  const { commits, fixes } = activityOf(all, period);
  const requests = within(period, pullRequests).filter((request) => request.person === person);
  const areas = table("areas", foldersOf(commits), [
    [
      "Folder",
      ({ folder }) => [
        listLink("commits", { ...scope, area: folder }, `${folder}/`),
        aside(folderLink(folder, { period: scope.period }, "whole folder")),
      ],
    ],
    ["Commits", ({ folder, count }) => listLink("commits", { ...scope, area: folder }, number(count))],
  ]);
  return [
    figures(
      [commits.length, "commit", address("commits", "", scope)],
      [fixes.length, "fix", address("fixes", "", scope)],
      requests.length > 0 && [requests.length, "pull request", address("pulls", "", scope)],
    ),
    beside(areas && card("Areas, by where the code is now", areas), featuresCard(commits, scope)),
    beside(commitsCard("Recent work", commits), fixesCard("Fixes", fixes)),
    activityCard(route, all, period, scope),
    tasksCard(commits),
  ];
}

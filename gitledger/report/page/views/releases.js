// The releases, and one of them with its notes.

import { address, commitLink, featureLink, folderLink, externalLink, idLink, releaseLink } from "../address.js";
import { authorsCard, commitsCard, count, fixesCard, tasksCard } from "../cards.js";
import { authorCount, fixesAmong, groupBy, ranked } from "../counts.js";
import { data } from "../data.js";
import { el, joined } from "../dom.js";
import { filtered, menu, periodSwitches, searchBox } from "../filters.js";
import { inline } from "../markdown.js";
import { matches, wordsOf } from "../matching.js";
import { commitAt, commitsOfRelease, entries, features, releases } from "../model.js";
import { beside, card, command, figures, fold, list, missing, note, quoted, table, tag, tally } from "../parts.js";
import { periodOf, within } from "../periods.js";
import { day, moment, number } from "../words.js";

/** @import { Route } from "../address.js" */
/** @import { EntryRow } from "../data.js" */
/** @import { Option } from "../filters.js" */
/** @import { Release } from "../model.js" */
/** @import { View } from "../parts.js" */

const SECTIONS = {
  security: "Security",
  breaking: "Breaking changes",
  feature: "Features",
  fix: "Fixes",
  change: "Other changes",
  upkeep: "Upkeep",
};
export const WHAT_COUNTS = "Each counts the commits that it adds to its predecessor, and that change its package.";
const featuresByName = new Map(features.map((feature) => [feature.name, feature]));

/** The name of a release's series, for the menu. Tags that are bare versions get one too. @param {Release} release */
export const seriesOf = (release) => release.series || "(plain versions)";

/** @param {Release[]} some */
export function releaseTable(some, first = 50) {
  return table(
    "releases",
    some,
    [
      ["Release", (release) => [releaseLink(release), release.is_prerelease && tag("pre-release")]],
      ["Commits", (release) => number(commitsOfRelease(release).length)],
      ["Fixes", (release) => number(fixesAmong(commitsOfRelease(release)).length)],
      ["Date (UTC)", ({ time }) => day(time)],
    ],
    first,
  );
}

/** @param {Route} route @returns {View} */
export function releasesView(route) {
  const series = ranked(releases, seriesOf).map(([name]) => /** @type {Option} */ ([name, name]));
  const controls = [
    searchBox(route, "Filter by name"),
    series.length > 1 && menu(route, "series", "Series", [["", "Every series"], ...series]),
    periodSwitches(route),
  ];
  return {
    title: "Releases",
    body: filtered(route, controls, () => {
      const { q, series, period } = route.filters;
      const words = wordsOf(q);
      const found = within(periodOf(period), releases).filter(
        (release) => matches(words, release.name) && (!series || series === seriesOf(release)),
      );
      return card(null, tally(found.length, "release", WHAT_COUNTS), releaseTable(found));
    }),
  };
}

/** @param {Route} route @returns {View} */
export function releaseView(route) {
  const release = releases.find(({ name }) => name === route.name);
  if (!release) return missing("release", route.name);
  const commits = commitsOfRelease(release);
  const fixes = fixesAmong(commits);
  const scope = { release: release.name };
  const previous = releases.find(({ name }) => name === release.previous);
  const next = releases.filter((other) => other.previous === release.name).map(releaseLink);
  return {
    title: release.name,
    kind: release.is_prerelease ? "Pre-release" : "Release",
    body: [
      note(
        joined([
          moment(release.time),
          commitLink(commitAt[release.commit]),
          previous && ["after ", releaseLink(previous)],
          next.length > 0 && ["before ", joined(next, ", ")],
        ]),
      ),
      figures(
        [commits.length, "commit", address("commits", "", scope)],
        [fixes.length, "fix", address("fixes", "", scope)],
        [authorCount(commits), "author"],
      ),
      card("Notes", notes(release)),
      beside(commitsCard("Commits", commits), fixesCard("Fixes", fixes)),
      beside(authorsCard(commits, scope), tasksCard(commits)),
    ],
  };
}

/** @param {Release} release */
function notes({ name, notes }) {
  const written = command(`gitledger notes ${quoted(name)}`);
  if (!notes)
    return note("To keep this file small, only the newest releases have their notes here. ", written, " writes these.");
  const lines = notes.entries.map((place) => entries[place]);
  const sections = groupBy(lines, (entry) => entry.section);
  const byFeature = (/** @type {EntryRow} */ a, /** @type {EntryRow} */ b) =>
    Number((a.feature ?? "") > (b.feature ?? "")) - Number((a.feature ?? "") < (b.feature ?? ""));
  const people = [...new Set(lines.flatMap((entry) => entry.authors))].map((place) => data.people.name[place]);
  return [
    notes.folder && note("They keep to ", folderLink(notes.folder), "."),
    lines.every((entry) => entry.section === "upkeep") &&
      el("p", {}, lines.length ? "Nothing changed for users." : "Nothing changed."),
    Object.entries(SECTIONS).map(([section, heading]) => {
      const own = sections.get(section)?.toSorted(byFeature);
      const draw = () => list(`notes ${section}`, own ?? [], line, { first: 25, style: "bullets" });
      return (
        own &&
        (section === "upkeep"
          ? fold(section, [heading, count(own)], draw)
          : [el("h3", {}, heading, count(own)), draw()])
      );
    }),
    people.length > 0 &&
      fold("contributors", ["Contributors, with co-authors", count(people)], () =>
        el(
          "p",
          {},
          joined(
            people.toSorted((a, b) => a.localeCompare(b)).map((person) => el("bdi", {}, person)),
            ", ",
          ),
        ),
      ),
    note("As Markdown: ", written),
  ];
}

/** @param {EntryRow} entry */
function line(entry) {
  const { section, feature, title, pull_request, commits, issues, tasks, shipped_in, advisories } = entry;
  const known = featuresByName.get(feature ?? "");
  const references = [
    commitLink(commitAt[commits[0]]),
    pull_request && externalLink(data.forge && data.forge.pull_request + pull_request.slice(1), pull_request),
    ...issues.map(([name, href]) => externalLink(href, name)),
    ...tasks.map(idLink),
    ...advisories.filter((id) => !title.includes(id)),
  ];
  return [
    feature && [el("b", {}, known ? featureLink(known) : feature), ": "],
    inline(title),
    " ",
    el("span", { class: "details" }, "(", joined(references, ", "), ")"),
    section === "breaking" && entry.raised_minimum && [". Needs ", el("code", {}, entry.raised_minimum)],
    entry.is_in_doubt === 1 && [" ", tag("unsure")],
    !["fix", "security"].includes(section) && entry.holds_a_fix === 1 && [" ", tag("holds a fix")],
    shipped_in && [" ", tag(`Already in ${shipped_in}`)],
  ];
}

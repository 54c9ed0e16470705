// The lists of commits and fixes, which every figure leads to.

import { commitsTo, listLink } from "../address.js";
import { needsLines } from "../cards.js";
import { chip, filtered, menu, periodSwitches, searchBox } from "../filters.js";
import { commitsMatching, hiddenMatches } from "../matching.js";
import { allCommits, commitsOfRelease, headCommits, releases } from "../model.js";
import { card, list, note, tally } from "../parts.js";
import { fixesWithin, periodOf, within } from "../periods.js";
import { commitRow, fixRow, foundRow, unnamedNote } from "../rows.js";
import { counted } from "../words.js";

/** @import { Filters, Route } from "../address.js" */
/** @import { Child } from "../dom.js" */
/** @import { Commit } from "../model.js" */
/** @import { View } from "../parts.js" */

const HIGH_CONFIDENCE = 0.8;
const FIRST_ROWS = 50;

/** The commits that pass all filters but the period. @param {Filters} filters */
function chosen({ file, key, release, feature, person, refs, q }) {
  const shipping = releases.find(({ name }) => name === release);
  /** @type {Commit[]} */
  let commits = refs ? allCommits : headCommits;
  if (release) commits = shipping ? commitsOfRelease(shipping) : [];
  if (file) {
    const changing = new Set(commitsTo(file, key));
    commits = commits.filter((commit) => changing.has(commit));
  }
  if (feature) commits = commits.filter((commit) => commit.feature?.name === feature);
  if (person) commits = commits.filter((commit) => commit.person === person);
  return commitsMatching(commits, q);
}

/** @param {Route} route @param {Child} [more] */
function controls(route, more) {
  const hasOthers = allCommits.length > headCommits.length && !route.filters.release;
  return [
    searchBox(route, "Hash, subject, author or path"),
    hasOthers &&
      menu(route, "refs", "Which history", [
        ["", "On HEAD"],
        ["all", "On any ref"],
      ]),
    more,
    periodSwitches(route),
    ["file", "feature", "release", "person"].map((name) => chip(route, name)),
  ];
}

/** Say so if a search would find more in the whole history. @param {Filters} filters @param {number} found */
function elsewhere({ q }, found) {
  const total = q && !found ? commitsMatching(allCommits, q).length : 0;
  return (
    total > 0 &&
    note(listLink("commits", { q, refs: "all" }, `With no other filter, this finds ${counted(total, "commit")}`))
  );
}

/** @param {Route} route @returns {View} */
export function commitsView(route) {
  return {
    title: "Commits",
    body: filtered(route, controls(route), () => {
      const commits = within(periodOf(route.filters.period), chosen(route.filters));
      return card(
        null,
        tally(commits.length, "commit"),
        elsewhere(route.filters, commits.length),
        list("commits", commits, foundRow(commitRow, hiddenMatches, route.filters.q), { first: FIRST_ROWS }),
        unnamedNote(),
      );
    }),
  };
}

/** @param {Route} route @returns {View} */
export function fixesView(route) {
  const confidence = menu(route, "confidence", "Confidence", [
    ["", "Any confidence"],
    ["high", "High confidence"],
  ]);
  const hasSecurity = route.filters.security || allCommits.some(({ fix }) => fix?.is_security);
  const security =
    hasSecurity &&
    menu(route, "security", "Kind of fix", [
      ["", "Every kind"],
      ["only", "Security fixes"],
    ]);
  return {
    title: "Fixes",
    body: filtered(route, controls(route, [confidence, security]), () => {
      const least = route.filters.confidence ? HIGH_CONFIDENCE : 0;
      const sure = chosen(route.filters).filter(
        ({ fix }) => fix && fix.confidence >= least && (fix.is_security || !route.filters.security),
      );
      const fixes = fixesWithin(periodOf(route.filters.period), sure);
      return card(
        null,
        tally(fixes.length, "fix", "Copies, such as backports, count once."),
        needsLines("each fix’s suspect"),
        elsewhere(route.filters, fixes.length),
        list("fixes", fixes, foundRow(fixRow, hiddenMatches, route.filters.q), { first: FIRST_ROWS }),
        unnamedNote(),
      );
    }),
  };
}

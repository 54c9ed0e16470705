// The lists of commits and fixes, which every figure leads to.

import { commitsTo, entitiesCalled, listLink } from "../address.js";
import { needsLines } from "../cards.js";
import { areasOf } from "../counts.js";
import { chip, filtered, menu, periodSwitches, searchBox } from "../filters.js";
import { commitsMatching, hiddenMatches } from "../matching.js";
import { allCommits, commitsOfRelease, commitsThatBuilt, entities, headCommits, releases } from "../model.js";
import { card, list, note, tally } from "../parts.js";
import { fixesWithin, periodOf, within } from "../periods.js";
import { commitRow, fixRow, foundRow, unnamedNote, unsearchedNote } from "../rows.js";
import { counted, percent } from "../words.js";

/** @import { Filters, Route } from "../address.js" */
/** @import { FixRow } from "../data.js" */
/** @import { Child } from "../dom.js" */
/** @import { Commit } from "../model.js" */
/** @import { View } from "../parts.js" */

const HIGH_CONFIDENCE = 0.8;
const FIRST_ROWS = 50;
const WHAT_IS_MARKED =
  "A fix is marked as a security fix if its message or the changelog names an advisory or speaks of a vulnerability, " +
  "or if it came from an advisory’s private fork. A fix that was kept quiet is not marked, nor as a rule is the update " +
  "of a vulnerable dependency. So a fix without the mark may still be one.";

/** The commits that pass the filters. The caller applies the period. @param {Filters} filters */
function chosen({ file, key, area, release, feature, entity, person, refs, q }) {
  const shipping = releases.find(({ name }) => name === release);
  /** @type {Commit[]} */
  let commits = refs ? allCommits : headCommits;
  if (release) commits = shipping ? commitsOfRelease(shipping) : [];
  if (file) {
    const changing = new Set(commitsTo(file, key));
    commits = commits.filter((commit) => changing.has(commit));
  }
  if (entity) {
    const built = entities.find((each) => each.key === entity) ?? entitiesCalled(entity)[0];
    const building = new Set(built ? commitsThatBuilt(built) : []);
    commits = commits.filter((commit) => building.has(commit));
  }
  if (area) commits = commits.filter((commit) => areasOf(commit).includes(area));
  if (feature) commits = commits.filter((commit) => commit.feature?.name === feature);
  if (person) commits = commits.filter((commit) => commit.person === person);
  return commitsMatching(commits, q);
}

/** @param {Route} route @param {Child} [more] */
function controls(route, more) {
  const hasOthers = allCommits.length > headCommits.length && !route.filters.release;
  return [
    searchBox(route, "Hash, message, author or path"),
    hasOthers &&
      menu(route, "refs", "Which history", [
        ["", "On HEAD"],
        ["all", "On any ref"],
      ]),
    more,
    periodSwitches(route),
    ["file", "area", "feature", "entity", "release", "person"].map((name) => chip(route, name)),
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
        Boolean(route.filters.q) && unsearchedNote(),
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
    ["low", `Below ${percent(HIGH_CONFIDENCE)}`],
  ]);
  const security = menu(route, "security", "Kind of fix", [
    ["", "Every kind"],
    ["only", "Security fixes"],
    ["no", "Not marked as security"],
  ]);
  return {
    title: "Fixes",
    body: filtered(route, controls(route, [confidence, security]), () => {
      const { confidence, security, period } = route.filters;
      let found = chosen(route.filters).filter((commit) => commit.fix);
      if (confidence) found = withAnyCopy(found, (fix) => fix.confidence >= HIGH_CONFIDENCE, confidence === "high");
      if (security) found = withAnyCopy(found, (fix) => fix.is_security === 1, security === "only");
      const fixes = fixesWithin(periodOf(period), found);
      return card(
        null,
        tally(fixes.length, "fix", "Copies, such as backports, count once."),
        Boolean(security) && note(WHAT_IS_MARKED),
        needsLines("each fix’s suspect"),
        elsewhere(route.filters, fixes.length),
        list("fixes", fixes, foundRow(fixRow, hiddenMatches, route.filters.q), { first: FIRST_ROWS }),
        Boolean(route.filters.q) && unsearchedNote(),
        unnamedNote(),
      );
    }),
  };
}

/**
 * Keep the fixes that pass a test, or else those of which no copy passes it. So each fix is in one of the two lists.
 * @param {Commit[]} fixes
 * @param {(fix: FixRow) => boolean} test
 * @param {boolean} wantsPassing
 */
function withAnyCopy(fixes, test, wantsPassing) {
  const passing = fixes.filter(({ fix }) => fix && test(fix));
  const keys = new Set(passing.map(({ fix }) => fix?.key));
  return wantsPassing ? passing : fixes.filter(({ fix }) => !keys.has(fix?.key));
}

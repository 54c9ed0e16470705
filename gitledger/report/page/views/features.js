// The features, and one of them.

import { activityOf, ORDERS, sorted } from "../activity.js";
import { address, featureLink, listLink } from "../address.js";
import {
  activityCard,
  ageCard,
  authorsCard,
  commitsCard,
  filesCard,
  fixesCard,
  ownersCard,
  tasksCard,
} from "../cards.js";
import { laneChart } from "../charts.js";
import { authorCount, foldersOf } from "../counts.js";
import { filtered, menu, periodSwitches, searchBox } from "../filters.js";
import { matches, wordsOf } from "../matching.js";
import { features } from "../model.js";
import { beside, card, figures, missing, note, table, tally } from "../parts.js";
import { axisOver, fixesWithin, lifetime, periodOf, spelled, within } from "../periods.js";
import { details } from "../rows.js";
import { counted, day, number } from "../words.js";

/** @import { Filters, Route } from "../address.js" */
/** @import { Feature } from "../model.js" */
/** @import { View } from "../parts.js" */
/** @import { Span } from "../periods.js" */

const MOST_LANES = 12;

/** @type {Map<Feature, string[]>} */
const homes = new Map();

/** The one or two folders that a feature's commits change most, if a fifth of them do. @param {Feature} feature */
function homesOf(feature) {
  const busiest = () => foldersOf(feature.commits).filter(({ count }) => 5 * count >= feature.commits.length);
  if (!homes.has(feature))
    homes.set(
      feature,
      busiest()
        .slice(0, 2)
        .map(({ folder }) => folder),
    );
  return homes.get(feature) ?? [];
}

/** @param {Feature} feature @param {string[]} words */
export function featureMatches(feature, words) {
  return !words.length || matches(words, feature.name, ...homesOf(feature));
}

/** The features that have commits in a period. @param {Span | null} period @param {string | null} [order] */
export function featuresIn(period, order) {
  const rows = features.map((feature) => ({ feature, ...activityOf(feature.commits, period) }));
  return sorted(
    rows.filter((row) => row.commits.length),
    order,
  );
}

/** @param {ReturnType<typeof featuresIn>} active @param {Span | null} period @param {Filters} scope */
export function lanesCard(active, period, scope) {
  const span = period ?? lifetime;
  if (!span || !active.length) return null;
  const axis = axisOver(span);
  const lanes = active.slice(0, MOST_LANES).map(({ feature, commits }) => ({
    name: feature.name,
    label: featureLink(feature, scope),
    total: commits.length,
    values: axis.columns.map((column) => within(column, commits).length),
  }));
  return card(
    `The busiest features, in commits per ${axis.unit}`,
    laneChart(
      "Features over time",
      axis,
      lanes,
      (lane, place) => `${counted(lanes[lane].values[place], "commit")} in ${lanes[lane].name}`,
      (lane, place) =>
        lanes[lane].values[place] > 0 &&
        listLink("commits", { feature: lanes[lane].name, period: spelled(axis.columns[place]) }, "Commits"),
    ),
    active.length > lanes.length && note(listLink("features", scope, `All ${counted(active.length, "feature")}`)),
  );
}

/** @param {ReturnType<typeof featuresIn>} rows @param {Filters} scope */
export function featureTable(rows, scope, first = 50) {
  return table(
    "features",
    rows,
    [
      [
        "Feature",
        ({ feature }) => [featureLink(feature, scope), details(...homesOf(feature).map((folder) => `${folder}/`))],
      ],
      ["Commits", ({ commits }) => number(commits.length)],
      [
        "Fixes",
        ({ feature, fixes }) =>
          fixes.length ? listLink("fixes", { feature: feature.name, ...scope }, number(fixes.length)) : "0",
      ],
      ["Authors", ({ commits }) => number(authorCount(commits))],
      ["Latest (UTC)", ({ latest }) => day(latest)],
    ],
    first,
  );
}

/** @param {Route} route @returns {View} */
export function featuresView(route) {
  const controls = [searchBox(route, "Name or folder"), menu(route, "sort", "Order", ORDERS), periodSwitches(route)];
  return {
    title: "Features",
    body: filtered(route, controls, () => {
      const { q, sort, period } = route.filters;
      const words = wordsOf(q);
      const rows = featuresIn(periodOf(period), sort).filter(({ feature }) => featureMatches(feature, words));
      return card(
        null,
        tally(
          rows.length,
          "feature",
          "Commits that change code, grouped by the scope that they declare or by their files.",
        ),
        featureTable(rows, { period }),
      );
    }),
  };
}

/** @param {Route} route @returns {View} */
export function featureView(route) {
  const feature = features.find(({ name }) => name === route.name);
  if (!feature) return missing("feature", route.name);
  const blame = feature.commits.flatMap((commit) =>
    commit.survivingLines ? { commit, lines: commit.survivingLines } : [],
  );
  function draw(/** @type {NonNullable<typeof feature>} */ { name, commits: all }) {
    const scope = { feature: name, period: route.filters.period };
    const period = periodOf(scope.period);
    const [commits, fixes] = [within(period, all), fixesWithin(period, all)];
    return [
      figures(
        [commits.length, "commit", address("commits", "", scope)],
        [fixes.length, "fix", address("fixes", "", scope)],
        [authorCount(commits), "author"],
      ),
      activityCard(route, all, period, scope),
      beside(commitsCard("Commits", commits), fixesCard("Fixes", fixes)),
      tasksCard(commits),
      beside(filesCard(commits, scope), authorsCard(commits, scope)),
      beside(ownersCard(blame, "that HEAD has from this feature’s commits of all time", all, scope), ageCard(blame)),
    ];
  }
  return { title: feature.name, kind: "Feature", body: filtered(route, periodSwitches(route), () => draw(feature)) };
}

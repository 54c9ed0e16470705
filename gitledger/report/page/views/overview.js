// The first view: all of HEAD's history, or a period of it.

import { address, commitLink, listLink } from "../address.js";
import { activityCard, ageCard, ownersCard } from "../cards.js";
import { authorCount } from "../counts.js";
import { data, rows } from "../data.js";
import { el, joined } from "../dom.js";
import { filtered, periodSwitches, switches } from "../filters.js";
import { inline } from "../markdown.js";
import { commitAt, entities, files, headCommits, releases } from "../model.js";
import { beside, card, figures, fold, list, note } from "../parts.js";
import { fixesWithin, lifetime, periodOf, spelled, within } from "../periods.js";
import { counted } from "../words.js";
import { stageSummary } from "./board.js";
import { featuresIn, lanesCard } from "./features.js";
import { fileTable, filesIn, isHotSpot } from "./files.js";
import { releaseTable, WHAT_COUNTS } from "./releases.js";

/** @import { Route } from "../address.js" */
/** @import { View } from "../parts.js" */
/** @import { Span } from "../periods.js" */

const HOT_SPOTS = 10;
const LATEST_RELEASES = 5;

/** @param {Route} route @returns {View} */
export function overview(route) {
  if (!headCommits.length) return { title: data.name, body: card(null, el("p", {}, "HEAD has no commits yet.")) };
  const blame = files.flatMap((file) => file.blame);
  return {
    title: data.name,
    body: [
      filtered(route, periodSwitches(route), () => history(route)),
      el("h2", { class: "part" }, "As it stands"),
      entities.length > 0 && card("Tasks and plans", stageSummary()),
      beside(ownersCard(blame, "at HEAD", headCommits, {}), ageCard(blame)),
      problems(),
    ],
  };
}

/** @param {Route} route */
function history(route) {
  const scope = { period: route.filters.period };
  const period = periodOf(scope.period);
  const commits = within(period, headCommits);
  const active = featuresIn(period);
  const shipped = within(period, releases);
  const span = period ?? lifetime;
  return [
    figures(
      [commits.length, "commit", address("commits", "", scope)],
      [fixesWithin(period, headCommits).length, "fix", address("fixes", "", scope)],
      [authorCount(commits), "author", address("people", "", scope)],
      active.length > 0 && [active.length, "feature", address("features", "", scope)],
      shipped.length > 0 && [shipped.length, "release", address("releases", "", scope)],
    ),
    note(
      "The history of HEAD",
      span && `, ${spelled(span, " to ")} (UTC)`,
      ". Merges count as commits, and the copies of a fix as one fix.",
    ),
    activityCard(route, headCommits, period, {}),
    lanesCard(active, period, scope),
    hotSpots(route, period),
    shipped.length > 0 &&
      card(
        "Latest releases",
        note(WHAT_COUNTS),
        releaseTable(shipped.slice(0, LATEST_RELEASES)),
        shipped.length > LATEST_RELEASES &&
          note(listLink("releases", scope, `All ${counted(shipped.length, "release")}`)),
      ),
  ];
}

/** @param {Route} route @param {Span | null} period */
function hotSpots(route, period) {
  const spots = () => filesIn(files.filter(isHotSpot), period, route.filters.sort).filter((row) => row.commits.length);
  const order = switches(route, "sort", "Sort the hot spots", [
    ["", "Most commits"],
    ["fixes", "Most fixes"],
  ]);
  return (
    spots().length > 0 &&
    card(
      "Hot spots",
      filtered(route, order, () => {
        const { period, sort } = route.filters;
        const all = spots();
        return [
          fileTable(all.slice(0, HOT_SPOTS), { period }),
          all.length > HOT_SPOTS && note(listLink("files", { period, sort }, "All source and test files")),
        ];
      }),
    )
  );
}

function problems() {
  const found = rows(data.problems);
  return (
    found.length > 0 &&
    card(
      null,
      fold("problems", `${counted(found.length, "thing")} could not be read, so some figures may be too low`, () =>
        list("problem", found, ({ commit, path, detail }) =>
          joined([commitLink(commitAt[commit]), path, inline(detail)]),
        ),
      ),
    )
  );
}

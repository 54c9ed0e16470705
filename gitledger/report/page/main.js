// The frame around the views, and which view an address shows.

import { address, commitLink } from "./address.js";
import { data } from "./data.js";
import { el, fill, joined, visible } from "./dom.js";
import { commitAt, entities, features, files, headCommits, pullRequests, releases } from "./model.js";
import { command, missing, note } from "./parts.js";
import { follow } from "./place.js";
import { checkFilters } from "./validation.js";
import { boardView, STAGES } from "./views/board.js";
import { commitView } from "./views/commit.js";
import { commitsView, fixesView } from "./views/commits.js";
import { entityView } from "./views/entity.js";
import { featuresView, featureView } from "./views/features.js";
import { feedView } from "./views/feed.js";
import { filesView } from "./views/files.js";
import { overview } from "./views/overview.js";
import { pathView } from "./views/path.js";
import { peopleView, personView } from "./views/people.js";
import { pullRequestsView, pullRequestView } from "./views/pulls.js";
import { releasesView, releaseView } from "./views/releases.js";
import { searchView } from "./views/search.js";
import { moment } from "./words.js";

/** @import { Route } from "./address.js" */
/** @import { View } from "./parts.js" */
/** @import { KnownFilters } from "./validation.js" */

/** Filters that take any value. @param {string[]} names @returns {KnownFilters} */
const free = (...names) => Object.fromEntries(names.map((name) => [name, null]));

const OF_A_LIST = { ...free("q", "period"), sort: ["commits", "fixes", "latest"] };
const OF_COMMITS = {
  ...free("q", "period", "file", "key", "area", "feature", "entity", "release", "person"),
  refs: ["all"],
};
const OF_PULL_REQUESTS = {
  ...free("q", "period", "person"),
  size: ["small", "medium", "large", "unknown"],
  fixes: ["only"],
  sort: ["largest", "slowest"],
};

/**
 * Each view, the tab that it is under, and its filters.
 * @type {Map<string, [draw: (route: Route) => View, tab: string, filters: KnownFilters]>}
 */
const VIEWS = new Map([
  ["overview", [overview, "overview", { period: null, sort: OF_A_LIST.sort }]],
  ["board", [boardView, "board", { ...free("q", "status", "type"), state: Object.keys(STAGES) }]],
  ["entity", [entityView, "board", free("key")]],
  ["feed", [feedView, "feed", { ...free("q", "period", "person"), events: ["all"] }]],
  ["features", [featuresView, "features", OF_A_LIST]],
  ["feature", [featureView, "features", free("period")]],
  ["files", [filesView, "files", { ...OF_A_LIST, kind: ["all", "gone"] }]],
  ["file", [pathView, "files", free("period", "key")]],
  ["fixes", [fixesView, "fixes", { ...OF_COMMITS, confidence: ["high", "low"], security: ["only", "no"] }]],
  ["commits", [commitsView, "commits", OF_COMMITS]],
  ["commit", [commitView, "commits", {}]],
  ["pulls", [pullRequestsView, "pulls", OF_PULL_REQUESTS]],
  ["pull", [pullRequestView, "pulls", {}]],
  ["people", [peopleView, "people", OF_A_LIST]],
  ["person", [personView, "people", free("period")]],
  ["releases", [releasesView, "releases", free("q", "period", "series")]],
  ["release", [releaseView, "releases", {}]],
  ["search", [searchView, "search", free("q")]],
]);

// A tab that would be empty is left out.
/** @type {[view: string, label: string, hasContent: unknown][]} */
const TABS = [
  ["overview", "Overview", true],
  ["board", "Board", entities.length],
  ["feed", "Feed", entities.length],
  ["features", "Features", features.length],
  ["files", "Files", files.length],
  ["fixes", "Fixes", headCommits.some((commit) => commit.fix)],
  ["commits", "Commits", headCommits.length],
  ["pulls", "Pull requests", pullRequests.length],
  ["people", "People", headCommits.length],
  ["releases", "Releases", releases.length],
  ["search", "Search", commitAt.length],
];
const tabs = TABS.flatMap(([view, label, hasContent]) => (hasContent ? el("a", { href: address(view) }, label) : []));

const main = el("main");
const made = joined([
  data.head !== null && ["HEAD was at ", commitLink(commitAt[data.head])],
  ["Written by ", command("gitledger report"), ` on ${moment(data.written_at)}`],
  "All dates are in UTC",
]);
document.body.append(
  el(
    "header",
    {},
    el("a", { href: "#overview", class: "name" }, data.name),
    el("nav", { "aria-label": "Views" }, tabs),
  ),
  main,
  el("footer", {}, made),
);

follow((route) => {
  const [draw, tab, known] = VIEWS.get(route.view) ?? [() => missing("view", route.view), "", {}];
  const ignored = checkFilters(route, known);
  const { title, heading = title, kind, body, focus } = draw(route);
  const h1 = el("h1", { tabindex: -1 }, heading);
  fill(main, [
    kind && el("p", { class: "kind" }, kind),
    h1,
    ignored,
    data.is_shallow && note("This is a shallow clone, so history is cut off and the figures may be too low."),
    body,
  ]);
  for (const link of tabs) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
  document.title = visible(route.view === "overview" ? `${data.name} · history` : `${title} · ${data.name}`);
  return focus ?? h1;
});

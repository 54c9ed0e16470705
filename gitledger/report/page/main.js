// The frame around the views, and which view an address shows.

import { address, commitLink } from "./address.js";
import { data } from "./data.js";
import { el, fill, joined, visible } from "./dom.js";
import { dropUnknown } from "./filters.js";
import { commitAt, entities, features, files, headCommits, releases } from "./model.js";
import { command, missing, note } from "./parts.js";
import { follow } from "./place.js";
import { boardView } from "./views/board.js";
import { commitView } from "./views/commit.js";
import { commitsView, fixesView } from "./views/commits.js";
import { entityView } from "./views/entity.js";
import { featuresView, featureView } from "./views/features.js";
import { feedView } from "./views/feed.js";
import { filesView } from "./views/files.js";
import { overview } from "./views/overview.js";
import { pathView } from "./views/path.js";
import { peopleView, personView } from "./views/people.js";
import { releasesView, releaseView } from "./views/releases.js";
import { searchView } from "./views/search.js";
import { moment } from "./words.js";

/** @import { Route } from "./address.js" */
/** @import { View } from "./parts.js" */

const OF_A_LIST = ["q", "period", "sort"];
const OF_COMMITS = ["q", "period", "refs", "file", "key", "feature", "release", "person"];

/**
 * Each view, the tab that it is under, and its filters.
 * @type {Map<string, [draw: (route: Route) => View, tab: string, filters: string[]]>}
 */
const VIEWS = new Map([
  ["overview", [overview, "overview", ["period", "sort"]]],
  ["board", [boardView, "board", ["q", "state", "status", "type"]]],
  ["entity", [entityView, "board", ["key"]]],
  ["feed", [feedView, "feed", ["q", "period", "events", "person"]]],
  ["features", [featuresView, "features", OF_A_LIST]],
  ["feature", [featureView, "features", ["period"]]],
  ["files", [filesView, "files", [...OF_A_LIST, "kind"]]],
  ["file", [pathView, "files", ["period", "key"]]],
  ["fixes", [fixesView, "fixes", [...OF_COMMITS, "confidence", "security"]]],
  ["commits", [commitsView, "commits", OF_COMMITS]],
  ["commit", [commitView, "commits", []]],
  ["people", [peopleView, "people", OF_A_LIST]],
  ["person", [personView, "people", ["period"]]],
  ["releases", [releasesView, "releases", ["q", "period", "series"]]],
  ["release", [releaseView, "releases", []]],
  ["search", [searchView, "search", ["q"]]],
]);

// A tab that would be empty is left out.
const tabs = Object.entries({
  Overview: true,
  Board: entities.length,
  Feed: entities.length,
  Features: features.length,
  Files: files.length,
  Fixes: headCommits.some((commit) => commit.fix),
  Commits: headCommits.length,
  People: headCommits.length,
  Releases: releases.length,
  Search: commitAt.length,
}).flatMap(([label, hasContent]) => (hasContent ? el("a", { href: address(label.toLowerCase()) }, label) : []));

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
  const [draw, tab, known] = VIEWS.get(route.view) ?? [() => missing("view", route.view), "", []];
  const ignored = dropUnknown(route, known);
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

// The frame around the views, and which view an address shows.

import { address, commitLink } from "./address.js";
import { data } from "./data.js";
import { el, fill, joined, visible } from "./dom.js";
import { commitAt, entities, features, files, headCommits, releases } from "./model.js";
import { command, missing, note } from "./parts.js";
import { follow } from "./place.js";
import { boardView } from "./views/board.js";
import { commitView } from "./views/commit.js";
import { commitsView, fixesView, peopleView } from "./views/commits.js";
import { entityView } from "./views/entity.js";
import { featuresView, featureView } from "./views/features.js";
import { feedView } from "./views/feed.js";
import { filesView, fileView } from "./views/files.js";
import { overview } from "./views/overview.js";
import { releasesView, releaseView } from "./views/releases.js";
import { searchView } from "./views/search.js";
import { moment } from "./words.js";

/** @import { Route } from "./address.js" */
/** @import { View } from "./parts.js" */

/** Each view, and the tab that it is under. @type {Map<string, [draw: (route: Route) => View, tab: string]>} */
const VIEWS = new Map([
  ["overview", [overview, "overview"]],
  ["board", [boardView, "board"]],
  ["entity", [entityView, "board"]],
  ["feed", [feedView, "feed"]],
  ["features", [featuresView, "features"]],
  ["feature", [featureView, "features"]],
  ["files", [filesView, "files"]],
  ["file", [fileView, "files"]],
  ["fixes", [fixesView, "fixes"]],
  ["commits", [commitsView, "commits"]],
  ["commit", [commitView, "commits"]],
  ["people", [peopleView, "people"]],
  ["releases", [releasesView, "releases"]],
  ["release", [releaseView, "releases"]],
  ["search", [searchView, "search"]],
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
  const [draw, tab] = VIEWS.get(route.view) ?? [() => missing("view", route.view), ""];
  const { title, heading = title, kind, body, focus } = draw(route);
  const h1 = el("h1", { tabindex: -1 }, heading);
  fill(main, [
    kind && el("p", { class: "kind" }, kind),
    h1,
    data.is_shallow && note("This is a shallow clone, so history is cut off and the figures may be too low."),
    body,
  ]);
  for (const link of tabs) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
  document.title = visible(route.view === "overview" ? `${data.name} · history` : `${title} · ${data.name}`);
  return focus ?? h1;
});

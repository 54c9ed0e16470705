// One file or folder.

import { activityOf, sorted } from "../activity.js";
import {
  address,
  fileLink,
  fileNamed,
  filesBelow,
  filesByPath,
  folderLink,
  externalLink,
  listLink,
} from "../address.js";
import {
  activityCard,
  ageCard,
  authorsCard,
  commitsCard,
  featuresCard,
  fixesCard,
  ownersCard,
  tasksCard,
} from "../cards.js";
import { authorCount, commitsOfFiles, groupBy } from "../counts.js";
import { data } from "../data.js";
import { joined } from "../dom.js";
import { filtered, periodSwitches } from "../filters.js";
import { beside, card, figures, missing, note, table } from "../parts.js";
import { periodOf, within } from "../periods.js";
import { day, number } from "../words.js";
import { scopeOf } from "./files.js";

/** @import { Filters, Route } from "../address.js" */
/** @import { Child } from "../dom.js" */
/** @import { File } from "../model.js" */
/** @import { View } from "../parts.js" */

/** @param {Route} route @returns {View} */
export function pathView(route) {
  const file = fileNamed(route.name, route.filters.key);
  const below = file ? [] : filesBelow(route.name);
  if (file) return fileView(route, file);
  if (below.length) return folderView(route, route.name.replace(/\/+$/, ""), below);
  const others = listLink("files", { q: route.name, kind: "all" }, "Files with that in their path");
  return missing("file or folder", route.name, note(others));
}

/** @param {Route} route @param {File} file @returns {View} */
function fileView(route, file) {
  const twins = (filesByPath.get(file.path) ?? []).filter((other) => other !== file);
  const onForge =
    data.forge && !file.goneKey && data.forge.file + file.path.split("/").map(encodeURIComponent).join("/");
  const about = joined([
    inFolder(file.path),
    Boolean(file.goneKey) && "HEAD no longer has it",
    file.formerPaths.length > 0 && `Once ${file.formerPaths.join(", ")}`,
    twins.length > 0 && [
      "Other files have had this path: ",
      joined(
        twins.map((twin) => fileLink(twin)),
        ", ",
      ),
    ],
    onForge ? externalLink(onForge, "Open on the forge") : null,
  ]);
  return {
    title: file.path,
    kind: file.role && file.role !== "other" ? `File · ${file.role}` : "File",
    body: [note(about), filtered(route, periodSwitches(route), () => history(route, [file], scopeOf(file)))],
  };
}

/** @param {Route} route @param {string} folder @param {File[]} below @returns {View} */
function folderView(route, folder, below) {
  const about = joined([folder !== "." && inFolder(folder), Boolean(below[0].goneKey) && "HEAD no longer has it"]);
  const draw = () => history(route, below, { file: `${folder}/` }, partsCard(route, folder, below));
  return {
    title: `${folder}/`,
    kind: "Folder",
    body: [about.length > 0 && note(about), filtered(route, periodSwitches(route), draw)],
  };
}

/** @param {string} path */
function inFolder(path) {
  return ["In ", folderLink(path.replace(/\/?[^/]*$/, "") || ".")];
}

/** What lies directly in a folder. @param {Route} route @param {string} folder @param {File[]} below */
function partsCard({ filters: { period } }, folder, below) {
  const start = folder === "." ? "" : `${folder}/`;
  const groups = groupBy(below, ({ path }) => path.slice(start.length).replace(/\/.*/s, "/"));
  const parts = [...groups].map(([name, own]) => ({ name, own, ...activityOf(commitsOfFiles(own), periodOf(period)) }));
  return card(
    "Parts",
    table("parts", sorted(parts), [
      [
        "Name",
        ({ name, own }) =>
          name.endsWith("/")
            ? folderLink(start + name.slice(0, -1), { period }, name)
            : fileLink(own[0], { period }, name),
      ],
      ["Commits", ({ commits }) => number(commits.length)],
      ["Fixes", ({ fixes }) => number(fixes.length)],
      ["Latest (UTC)", ({ latest }) => (latest === null ? "–" : day(latest))],
    ]),
  );
}

/**
 * @param {Route} route
 * @param {File[]} some
 * @param {Filters} place The filters that select these files in a list.
 * @param {Child} [parts]
 */
function history(route, some, place, parts) {
  const scope = { ...place, period: route.filters.period };
  const period = periodOf(scope.period);
  const all = commitsOfFiles(some);
  const { commits, fixes } = activityOf(all, period);
  const blame = some.flatMap((file) => file.blame);
  const byBots = [...new Set(some.flatMap((file) => file.botCommits))].sort((a, b) => b.rank - a.rank);
  return [
    figures(
      [commits.length, "commit", address("commits", "", scope)],
      [fixes.length, "fix", address("fixes", "", scope)],
      [authorCount(commits), "author"],
    ),
    parts,
    activityCard(route, all, period, scope),
    beside(commitsCard("Commits", commits), fixesCard("Fixes", fixes)),
    !some[0].goneKey && beside(ownersCard(blame, "of it at HEAD", all, scope), ageCard(blame)),
    tasksCard(commits),
    beside(authorsCard(commits, scope), featuresCard(commits, scope)),
    commitsCard("Commits by bots, which do not count above", within(period, byBots)),
  ];
}

// One box that finds anything.

import { count } from "../cards.js";
import { filtered, searchBox } from "../filters.js";
import {
  commitsMatching,
  entityMatches,
  fileMatches,
  hiddenMatches,
  hiddenTexts,
  matches,
  wordsOf,
} from "../matching.js";
import { allCommits, entities, files, releases } from "../model.js";
import { card, list, note } from "../parts.js";
import { commitRow, entityRow, foundRow, unnamedNote } from "../rows.js";
import { featureMatches, featuresIn, featureTable } from "./features.js";
import { filesIn, fileTable } from "./files.js";
import { peopleMatching, peopleTable } from "./people.js";
import { releaseTable } from "./releases.js";

/** @import { Route } from "../address.js" */
/** @import { Entity } from "../model.js" */
/** @import { View } from "../parts.js" */

const FIRST_ROWS = 8;

/** @param {Route} route @returns {View} */
export function searchView(route) {
  const box = searchBox(route, "Hash, path, id, state, name or words");
  return {
    title: "Search",
    focus: route.filters.q ? undefined : box,
    body: filtered(route, box, () => results(route.filters.q ?? "")),
  };
}

/** @param {string} query */
function results(query) {
  const words = wordsOf(query);
  if (!words.length) return note("Type a hash of any length, a path, a name, or words from a subject or a task.");
  const isNamed = (/** @type {Entity} */ entity) => Number(words.includes(entity.id.toLowerCase()));
  const tasks = entities.filter((entity) => entityMatches(entity, words)).sort((a, b) => isNamed(b) - isNamed(a));
  const features = featuresIn(null).filter(({ feature }) => featureMatches(feature, words));
  const paths = filesIn(
    files.filter((file) => fileMatches(file, words)),
    null,
  );
  const tags = releases.filter(({ name }) => matches(words, name));
  const commits = commitsMatching(allCommits, query);
  const people = peopleMatching({ q: query });
  const cards = [
    people.length > 0 && card(["People", count(people)], peopleTable(people, {}, FIRST_ROWS)),
    tasks.length > 0 &&
      card(["Tasks and plans", count(tasks)], list("tasks", tasks, foundRow(entityRow, hiddenTexts, query))),
    features.length > 0 && card(["Features", count(features)], featureTable(features, {}, FIRST_ROWS)),
    paths.length > 0 && card(["Files", count(paths)], fileTable(paths, {}, FIRST_ROWS)),
    tags.length > 0 && card(["Releases", count(tags)], releaseTable(tags, FIRST_ROWS)),
    commits.length > 0 &&
      card(
        ["Commits, on any ref", count(commits)],
        list("commits", commits, foundRow(commitRow, hiddenMatches, query)),
      ),
  ];
  return [cards.some(Boolean) ? cards : note("Nothing matches."), unnamedNote()];
}

// One box that finds anything.

import { folderLink } from "../address.js";
import { count } from "../cards.js";
import { filtered, searchBox } from "../filters.js";
import {
  commitsMatching,
  entityMatches,
  fileMatches,
  hasPhrase,
  hasStatus,
  hiddenMatches,
  hiddenTexts,
  isSameId,
  matches,
  namesOf,
  wordsOf,
} from "../matching.js";
import { allCommits, entities, files, releases } from "../model.js";
import { card, list, note } from "../parts.js";
import { commitRow, entityRow, foundRow, unnamedNote, unsearchedNote } from "../rows.js";
import { featureMatches, featuresIn, featureTable } from "./features.js";
import { filesIn, fileTable } from "./files.js";
import { peopleMatching, peopleTable } from "./people.js";
import { pullRequestsMatching, pullRequestTable } from "./pulls.js";
import { releaseTable } from "./releases.js";

/** @import { Route } from "../address.js" */
/** @import { Child } from "../dom.js" */
/** @import { Commit, Entity } from "../model.js" */
/** @import { View } from "../parts.js" */

const FIRST_ROWS = 8;

// How well something answers a search. The best come first, both among the cards and within each.
const IS_THE_NAME = 4;
const IS_THE_STATUS = 3;
const IN_THE_TITLE = 2;
const IN_THE_TEXT = 1;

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
  if (!words.length) return note("Type a hash of any length, a path, a name, or words from a message or a task.");
  const typed = words.join(" ").replace(/\/+$/, "");
  const byName = (/** @type {string[]} */ ...names) =>
    Math.max(
      ...names.map((name) =>
        wordsOf(name).join(" ") === typed ? IS_THE_NAME : hasPhrase(name, words) ? IN_THE_TITLE : 0,
      ),
    );
  const groups = [
    group(
      "People",
      peopleMatching({ q: query }),
      ({ person }) => byName(...namesOf(person)),
      (found) => peopleTable(found, { q: query }, FIRST_ROWS),
    ),
    group(
      "Tasks and plans",
      entities.filter((entity) => hasStatus(entity, words) || entityMatches(entity, words)),
      (entity) => entityScore(entity, words),
      (found) => list("tasks", found, foundRow(entityRow, hiddenTexts, query)),
    ),
    group(
      "Features",
      featuresIn(null).filter(({ feature }) => featureMatches(feature, words)),
      ({ feature }) => byName(feature.name),
      (found) => featureTable(found, {}, FIRST_ROWS),
    ),
    group(
      "Folders",
      allFolders().filter((folder) => matches(words, `${folder}/`)),
      byName,
      (found) => list("folders", found, (folder) => folderLink(folder), { style: "plain" }),
    ),
    group(
      "Files",
      filesIn(
        files.filter((file) => fileMatches(file, words)),
        null,
      ),
      ({ file }) => byName(file.path),
      (found) => fileTable(found, {}, FIRST_ROWS),
    ),
    group(
      "Releases",
      releases.filter(({ name }) => matches(words, name)),
      ({ name }) => byName(name),
      (found) => releaseTable(found, FIRST_ROWS),
    ),
    group(
      "Commits, on any ref",
      commitsMatching(allCommits, query),
      (commit) => commitScore(commit, words),
      (found) => list("commits", found, foundRow(commitRow, hiddenMatches, query)),
    ),
    group(
      "Pull requests",
      pullRequestsMatching(query),
      ({ name }) => (name === typed ? IS_THE_NAME : 0),
      (found) => pullRequestTable(found, FIRST_ROWS),
    ),
  ].flat();
  const cards = groups.sort((a, b) => b.score - a.score).map((each) => each.card);
  return [cards.length ? cards : note("Nothing matches."), unsearchedNote(), unnamedNote()];
}

/**
 * The card for one kind of thing, with the score of its best match. The list is empty if nothing was found.
 * @template Item
 * @param {string} title
 * @param {Item[]} found
 * @param {(item: Item) => number} scoreOf
 * @param {(items: Item[]) => Child} draw
 */
function group(title, found, scoreOf, draw) {
  if (!found.length) return [];
  const scored = found.map((item) => ({ item, score: scoreOf(item) })).sort((a, b) => b.score - a.score);
  return [{ score: scored[0].score, card: card([title, count(found)], draw(scored.map(({ item }) => item))) }];
}

/** @param {Entity} entity @param {string[]} words */
function entityScore(entity, words) {
  if (words.some((word) => isSameId(entity.id, word))) return IS_THE_NAME;
  // One that was archived or deleted keeps its last status, but is no longer in it.
  if (hasStatus(entity, words)) return entity.is_archived || entity.is_deleted ? IS_THE_STATUS - 0.5 : IS_THE_STATUS;
  return hasPhrase(entity.title, words) ? IN_THE_TITLE : hasPhrase(entity.summary, words) ? IN_THE_TEXT : 0;
}

/** @param {Commit} commit @param {string[]} words */
function commitScore({ hash, subject, body }, words) {
  if (words[0].length >= 7 && hash?.startsWith(words[0].slice(0, hash.length))) return IS_THE_NAME;
  return hasPhrase(subject, words) ? IN_THE_TITLE : hasPhrase(body, words) ? IN_THE_TEXT : 0;
}

/** Every folder that a file is or last was in. Each comes before those inside it. */
function allFolders() {
  const folders = files.flatMap(({ path }) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)));
  return [...new Set(folders)];
}

// What a search finds. Every word must match, in any case.

import { fileNamed } from "./address.js";
import { commitAt, entities, files } from "./model.js";

/** @import { Commit, Entity, File } from "./model.js" */

const statuses = new Set(entities.map((entity) => entity.status?.toLowerCase()));

/** @param {string | null | undefined} query */
export function wordsOf(query) {
  return (query ?? "").toLowerCase().replaceAll("`", "").split(/\s+/).filter(Boolean);
}

/** @param {string | null | undefined} text @param {string} word */
function has(text, word) {
  return Boolean(text?.toLowerCase().replaceAll("`", "").includes(word));
}

/** @param {string[]} words @param {(string | null | undefined)[]} texts */
export function matches(words, ...texts) {
  return words.every((word) => texts.some((text) => has(text, word)));
}

/** The word may be shorter than the hash that the page has, or longer. @param {Commit} commit @param {string} word */
export function hasHash({ hash }, word) {
  return hash !== null && (hash.startsWith(word) || (word.startsWith(hash) && /^[0-9a-f]+$/.test(word)));
}

/** @param {File} file @param {string[]} words */
export function fileMatches(file, words) {
  return matches(words, file.path, ...file.formerPaths);
}

/**
 * Search hashes, subjects, authors, features, tasks and paths. A whole path stands for that file's commits alone.
 * @param {Commit[]} commits
 * @param {string | null | undefined} query
 */
export function commitsMatching(commits, query) {
  const file = query ? fileNamed(query.trim()) : undefined;
  if (file && /[./]/.test(file.path)) {
    const changing = new Set(file.commits);
    return commits.filter((commit) => changing.has(commit));
  }
  return wordsOf(query).reduce((left, word) => {
    // Only what looks like a path is sought in paths, or "test" would find half of all commits.
    const named = new Set(/[./]/.test(word) ? files.filter((each) => fileMatches(each, [word])) : []);
    return left.filter(
      (commit) =>
        hasHash(commit, word) ||
        has(commit.subject, word) ||
        has(commit.person, word) ||
        commit.feature?.name.toLowerCase() === word ||
        commit.entities.some((entity) => entity.id.toLowerCase() === word) ||
        commit.files.some((each) => named.has(each)),
    );
  }, commits);
}

/** Case and leading zeros do not matter in an id. @param {string} a @param {string} b */
export function isSameId(a, b) {
  const plain = (/** @type {string} */ id) => id.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, "");
  return plain(a) === plain(b);
}

/**
 * Search ids, titles, states, paths, attributes, and the hashes of its commits.
 * @param {Entity} entity
 * @param {string[]} words
 */
export function entityMatches(entity, words) {
  const { id, title, type, status, stage, path, attributes, events, built_by, named_by } = entity;
  // Word by word, "to do" would find most of what is done.
  const phrase = words.join(" ");
  if (words.length > 1 && statuses.has(phrase)) return status?.toLowerCase() === phrase;
  const ranks = () => [...events.map((event) => event.commit), ...built_by, ...named_by];
  return words.every(
    (word) =>
      matches([word], id, title, type, status, stage, path) ||
      [id, ...entity.former_ids].some((each) => isSameId(each, word)) ||
      attributes.some(([, value]) => value?.toLowerCase().split(", ").includes(word)) ||
      (word.length >= 4 && ranks().some((rank) => hasHash(commitAt[rank], word))),
  );
}

// What a search finds. Every word must match, in any case and with or without accents.

import { fileNamed } from "./address.js";
import { data } from "./data.js";
import { commitAt, entities, files } from "./model.js";

/** @import { Commit, Entity, File } from "./model.js" */

const statuses = new Set(entities.map((entity) => entity.status?.toLowerCase()));

/** @param {string | null | undefined} query */
export function wordsOf(query) {
  return plain(query ?? "")
    .split(/\s+/)
    .filter(Boolean);
}

const STROKED = "{python: people.letters.STROKED}";
const UNSTROKED = "{python: people.letters.UNSTROKED}";
const STROKED_LETTER = new RegExp(`[${STROKED}]`, "g");

/** @param {string} text */
function plain(text) {
  return text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[`\u0300-\u036f]/g, "")
    .replace(STROKED_LETTER, (letter) => UNSTROKED[STROKED.indexOf(letter)]);
}

/** @param {string | null | undefined} text @param {string} word */
function has(text, word) {
  return Boolean(text && plain(text).includes(word));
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
 * Search hashes, subjects, authors, features, tasks, advisories and paths.
 * A whole path stands for that file's commits alone.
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
    const named = new Set(files.filter((each) => fileMatches(each, [word])));
    return left.filter(
      (commit) =>
        hasHash(commit, word) ||
        has(commit.subject, word) ||
        has(commit.person, word) ||
        commit.feature?.name.toLowerCase() === word ||
        commit.entities.some((entity) => entity.id.toLowerCase() === word) ||
        commit.fix?.advisories.some((id) => has(id, word)) ||
        commit.files.some((each) => named.has(each)),
    );
  }, commits);
}

/**
 * What a commit was found by, where its row does not show that.
 * @param {Commit} commit
 * @param {string[]} words
 */
export function hiddenMatches(commit, words) {
  const unseen = words.filter((word) => !hasHash(commit, word) && !matches([word], commit.subject, commit.person));
  const names = [
    ...commit.files.flatMap((file) => [file.path, ...file.formerPaths]),
    ...commit.entities.map((entity) => entity.id),
    ...(commit.fix?.advisories ?? []),
    commit.feature?.name,
  ];
  return [...new Set(unseen.flatMap((word) => names.find((name) => has(name, word)) ?? []))];
}

/** The same for an entity. @param {Entity} entity @param {string[]} words */
export function hiddenTexts(entity, words) {
  const { id, title, type, status, stage } = entity;
  const unseen = words.filter((word) => !matches([word], id, title, type, status, stage));
  const texts = [...entity.former_ids.map((each) => `Formerly ${each}`), ...textsOf(entity), entity.path];
  return [...new Set(unseen.flatMap((word) => texts.find((text) => has(text, word)) ?? []))];
}

/** @param {Entity} entity */
function textsOf({ criteria, summary, resolution }) {
  return [...criteria.map(([text]) => data.texts.text[text]), ...`${summary ?? ""}\n${resolution ?? ""}`.split("\n")];
}

/** Case and leading zeros do not matter in an id. @param {string} a @param {string} b */
export function isSameId(a, b) {
  const bare = (/** @type {string} */ id) => id.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, "");
  return bare(a) === bare(b);
}

/**
 * Search ids, titles, states, paths, attributes, criteria, texts, and the hashes of its commits.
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
      textsOf(entity).some((text) => has(text, word)) ||
      (word.length >= 4 && ranks().some((rank) => hasHash(commitAt[rank], word))),
  );
}

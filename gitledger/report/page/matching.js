// What a search finds. Every word must match, in any case and with or without accents.

import { fileNamed, normalId } from "./address.js";
import { data } from "./data.js";
import { commitAt, files, otherNames } from "./model.js";

/** @import { Commit, Entity, File } from "./model.js" */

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

/** Whether a text has the words one after the other. @param {string | null | undefined} text @param {string[]} words */
export function hasPhrase(text, words) {
  return Boolean(text && spaced(text).includes(spaced(words.join(" "))));
}

/** A text as it is compared, with "in-progress" and "in_progress" as "in progress". @param {string} text */
function spaced(text) {
  return plain(text).replace(/[-_\s]+/g, " ");
}

/** All the names that a person has committed under. @param {string | null} person */
export function namesOf(person) {
  return person === null ? [] : [person, ...(otherNames.get(person) ?? [])];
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
 * Search hashes, subjects, the bodies that the page has, authors, features, tasks, advisories and paths.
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
        has(commit.body, word) ||
        matches([word], ...namesOf(commit.person)) ||
        commit.pullRequests?.includes(word) ||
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
    ...namesOf(commit.person),
    ...(commit.pullRequests ?? []),
  ];
  const lines = commit.body?.split(/\r?\n/) ?? [];
  const wholeLine = unseen.length > 0 && words.length > 1 && lines.find((line) => hasPhrase(line, words));
  if (wholeLine) return [wholeLine];
  return [...new Set(unseen.flatMap((word) => [...names, ...lines].find((text) => has(text, word)) ?? []))];
}

/** What an entity was found by, where its row does not show that. @param {Entity} entity @param {string[]} words */
export function hiddenTexts(entity, words) {
  const { id, title, type, status, stage } = entity;
  const unseen = words.filter((word) => !matches([word], id, title, type, status, stage));
  const texts = [...entity.former_ids.map((each) => `Formerly ${each}`), ...textsOf(entity), entity.path];
  return [...new Set(unseen.flatMap((word) => texts.find((text) => has(text, word)) ?? []))];
}

/** @param {Entity} entity */
function textsOf({ criteria, summary, resolution }) {
  return [
    ...criteria.map(([text]) => data.texts.text[text]),
    ...`${summary ?? ""}\n${resolution ?? ""}`.split(/\r?\n/),
  ];
}

/** @param {string} a @param {string} b */
export function isSameId(a, b) {
  return normalId(a) === normalId(b);
}

/**
 * Whether the words are an entity's status, or its column on the board.
 * @param {Entity} entity
 * @param {string[]} words
 */
export function hasStatus({ status, stage }, words) {
  return [status, stage].some((each) => each && spaced(each) === spaced(words.join(" ")));
}

/**
 * Search ids, titles, states, paths, attributes, criteria, texts, and the hashes of its commits.
 * @param {Entity} entity
 * @param {string[]} words
 */
export function entityMatches(entity, words) {
  const { id, title, type, status, stage, path, attributes, events, built_by, named_by } = entity;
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

// Counting, in the ways that the ledger's views do.

/** @import { Commit, Entity, File } from "./model.js" */

/**
 * @template Item, Key
 * @param {Iterable<Item>} items
 * @param {(item: Item) => Key} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return groups;
}

/**
 * The groups, the largest first.
 * @template Item, Key
 * @param {Iterable<Item>} items
 * @param {(item: Item) => Key} keyOf
 */
export function ranked(items, keyOf) {
  return [...groupBy(items, keyOf)].sort((a, b) => b[1].length - a[1].length);
}

/** @param {number[]} numbers */
export function sum(numbers) {
  return numbers.reduce((total, each) => total + each, 0);
}

/** @param {number[]} numbers */
export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return sorted.length ? (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2 : null;
}

/** The fixes among some commits. Of several copies, the first stands for all. @param {Commit[]} commits */
export function fixesAmong(commits) {
  const fixes = commits.filter((commit) => commit.fix);
  const firstCopies = new Map(fixes.map((commit) => [commit.fix?.key, commit]));
  return fixes.filter((commit) => firstCopies.get(commit.fix?.key) === commit);
}

/** @param {Commit[]} commits */
export function authorCount(commits) {
  return new Set(commits.map((commit) => commit.person).filter((person) => person !== null)).size;
}

/** @param {Commit[]} commits */
export function latestTime(commits) {
  const latest = commits.reduce((time, commit) => Math.max(time, commit.time ?? -Infinity), -Infinity);
  return latest === -Infinity ? null : latest;
}

/** The entities that some commits built. @param {Commit[]} commits @returns {Entity[]} */
export function entitiesOf(commits) {
  return [...new Set(commits.flatMap((commit) => commit.entities))];
}

/** Each commit that changes any of some files, the newest first. @param {File[]} files */
export function commitsOfFiles(files) {
  return [...new Set(files.flatMap((file) => file.commits))].sort((a, b) => b.rank - a.rank);
}

/** The folders that directly hold the source and test files which a commit changes. @param {Commit} commit */
export function areasOf(commit) {
  const code = commit.files.filter(({ role }) => role === "source" || role === "test");
  return [...new Set(code.map(({ path }) => path.replace(/\/?[^/]*$/, "") || "."))];
}

/** The folders of the code that some commits change, the busiest first. @param {Commit[]} commits */
export function foldersOf(commits) {
  return ranked(commits.flatMap(areasOf), (folder) => folder).map(([folder, own]) => ({ folder, count: own.length }));
}

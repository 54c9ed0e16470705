// One commit, fix or entity, as a list shows it.

import { commitLink, entityLink, idLink, personLink } from "./address.js";
import { data } from "./data.js";
import { el, joined } from "./dom.js";
import { idAndTitle, inline, marked } from "./markdown.js";
import { wordsOf } from "./matching.js";
import { commitAt } from "./model.js";
import { command, note, tag } from "./parts.js";
import { lifetime } from "./periods.js";
import { counted, DAY, day, duration, isoDay, number, percent } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Commit, Entity } from "./model.js" */

export const UNFINISHED = ["open", "active", "blocked", "unknown"];
export const UNBLOCKED = "Its blockers are done";
export const NO_RELEASES = "Not known: no tag of this repository is a release.";
const unnamedCount = commitAt.filter((commit) => commit.hash === null).length;
const incompleteBodyCount = commitAt.filter(({ hasBody, body, isBodyCut }) => hasBody && (!body || isBodyCut)).length;

/** @param {Commit} commit */
export function subjectOf({ subject }) {
  return subject === null ? "(too old: its hash and subject are cut)" : inline(subject || "(no subject)");
}

/** Say how many messages a search could not read to their end. */
export function unsearchedNote() {
  return (
    incompleteBodyCount > 0 &&
    note(
      `This search may miss commits. To keep this file small, it lacks all or part of the body of ${counted(incompleteBodyCount, "commit")}. `,
      command("gitledger search"),
      " reads every message.",
    )
  );
}

/** Say how many commits have lost their hash and subject. */
export function unnamedNote() {
  return (
    unnamedCount > 0 &&
    note(
      `To keep this file small, the hashes and subjects of the oldest ${counted(unnamedCount, "commit")} are cut. `,
      "They count in every figure, and ",
      command("gitledger show HASH"),
      " explains any of them.",
    )
  );
}

/** @param {Child[]} items */
export function details(...items) {
  return el("div", { class: "details" }, joined(items));
}

/**
 * Add to each row of a search what it was found by.
 * @template Item
 * @param {(item: Item) => Child} draw
 * @param {(item: Item, words: string[]) => string[]} reasons
 * @param {string | null | undefined} query
 */
export function foundRow(draw, reasons, query) {
  return (/** @type {Item} */ item) => [draw(item), reasons(item, wordsOf(query)).map((text) => details(marked(text)))];
}

/** @param {Commit} commit */
export function commitRow(commit) {
  const tags = [
    commit.fix && tag(commit.fix.is_security ? "security fix" : "fix", "fix"),
    !commit.isOnHead && tag("not on HEAD"),
  ];
  return [el("div", {}, commitLink(commit, subjectOf(commit)), tags), details(...whoAndWhen(commit))];
}

/** @param {Commit} commit */
export function fixRow(commit) {
  const { fix, suspect } = commit;
  return [
    el("div", {}, commitLink(commit, subjectOf(commit)), Boolean(fix?.is_security) && tag("security", "fix")),
    details(...whoAndWhen(commit), fix && [`${percent(fix.confidence)} sure: `, inline(fix.reason)]),
    suspect && details(["Suspect: ", commitLink(suspect.commit, subjectOf(suspect.commit))], suspicion(commit)),
  ];
}

/** How long before a fix its suspect was written, and how far to trust that. @param {Commit} fix */
export function suspicion({ time, suspect }) {
  if (!suspect) return null;
  const gap =
    time !== null && suspect.commit.time !== null && time >= suspect.commit.time && time - suspect.commit.time;
  const trust = suspect.isNamed ? "named by the fix" : `a guess, ${percent(suspect.confidence)} sure`;
  return joined([gap !== false && `${duration(gap)} earlier`, trust]);
}

/** @param {Commit} commit */
function whoAndWhen(commit) {
  return [
    commit.hash && el("span", { class: "hash" }, commit.hash.slice(0, 7)),
    day(commit.time),
    personLink(commit.person),
  ];
}

/** How long a live entity had had its status, or else its state, when the report was written. @param {Entity} entity */
export function ageOf({ since, is_archived, is_deleted }) {
  return since === null || is_archived || is_deleted ? null : Math.max(0, data.written_at - since);
}

/** Say up to when ages are counted, and how long before that the last commit was made. */
export function endOfHistory() {
  const gap = lifetime ? data.written_at - lifetime.to : 0;
  const end =
    lifetime && gap >= DAY && ` History ends ${duration(gap + DAY)} before that, on ${isoDay(lifetime.to - DAY)}.`;
  return [`Ages run to ${isoDay(data.written_at)} (UTC), when this report was written.`, end];
}

/** @param {Entity} entity */
export function statusTag({ status, state, stage }) {
  const isOver = stage === "archived" || stage === "deleted";
  return [tag(status ?? state ?? "no status", isOver ? "archived" : stage), isOver && tag(stage)];
}

/** @param {Entity} entity */
export function entityRow(entity) {
  const age = ageOf(entity);
  const ticked = entity.criteria.filter(([, isChecked]) => isChecked).length;
  return [
    el("div", {}, entityLink(entity, idAndTitle(entity))),
    details(
      [statusTag(entity), age !== null && ` for ${duration(age)}`],
      entity.type,
      entity.criteria.length > 0 && `${ticked}/${entity.criteria.length} ticked`,
      entity.part_count > 0 && progress(entity),
    ),
    entity.is_unblocked && details(UNBLOCKED),
    isWaiting(entity) && details(["Waits for ", joined(entity.waits_for.map(idLink), ", ")]),
  ];
}

/** @param {Entity} entity */
export function progress({ part_count, done_part_count }) {
  return `${number(done_part_count)} of ${number(part_count)} done`;
}

/** @param {Entity} entity */
export function isWaiting({ stage, waits_for }) {
  return UNFINISHED.includes(stage) && waits_for.length > 0;
}

// One task, spec, decision or other entity.

import {
  commitLink,
  entitiesById,
  entitiesCalled,
  entityLink,
  fileLink,
  fileNamed,
  idLink,
  listLink,
  releaseLink,
} from "../address.js";
import { commitsCard, count, filesCard, fixesCard, needsLines } from "../cards.js";
import { fixesAmong, groupBy } from "../counts.js";
import { data } from "../data.js";
import { el, joined } from "../dom.js";
import { fieldName, idAndTitle, marked, prose, titleAfterId } from "../markdown.js";
import { commitAt, commitsAt, commitsThatBuilt, entities, headCommits, releases } from "../model.js";
import { beside, card, command, facts, list, missing, note, quoted } from "../parts.js";
import {
  ageOf,
  commitRow,
  endOfHistory,
  entityRow,
  isWaiting,
  NO_RELEASES,
  progress,
  statusTag,
  subjectOf,
  UNBLOCKED,
  UNFINISHED,
} from "../rows.js";
import { counted, day, duration } from "../words.js";
import { changes, criterion } from "./events.js";
import { statesCard, workTimes } from "./states.js";

/** @import { Route } from "../address.js" */
/** @import { Child } from "../dom.js" */
/** @import { Commit, Entity, Link } from "../model.js" */
/** @import { View } from "../parts.js" */

const SHOWN_ELSEWHERE = ["id", "title", "status"];

/** @param {Route} route @returns {View} */
export function entityView({ name, filters }) {
  const named = entitiesCalled(name);
  const entity = named.find(({ key }) => !filters.key || key === filters.key);
  if (!entity) return missing("entity", name);
  const built = commitsThatBuilt(entity);
  const scope = { entity: entitiesById.get(entity.id)?.[0] === entity ? entity.id : entity.key, refs: "all" };
  const own = new Set(built);
  const twins = named.filter((other) => other !== entity);
  return {
    title: `${entity.id} ${titleAfterId(entity)}`.trim(),
    heading: idAndTitle(entity, el("span", { class: "id" }, entity.id)),
    kind: entity.type,
    body: [
      twins.length > 0 &&
        note(
          "Others with this id: ",
          joined(
            twins.map((twin) => entityLink(twin, twin.path)),
            ", ",
          ),
        ),
      entity.summary && card(null, prose(entity.summary, entity.path)),
      !data.summaries && note("This report lacks its text, because it was written without the repository."),
      card(null, about(entity, built), ageOf(entity) !== null && note(endOfHistory())),
      parts(entity),
      criteria(entity),
      entity.resolution && card("Resolution", prose(entity.resolution, entity.path)),
      links(entity),
      beside(commitsCard("Commits that built it", built), filesCard(built, scope)),
      built.length > 0 && needsLines("the later fixes that suspect those commits"),
      fixesCard(
        "Fixes that suspect those commits",
        fixesAmong(headCommits.filter((fix) => fix.suspect && own.has(fix.suspect.commit) && !own.has(fix))),
      ),
      commitsCard("Other commits that name it", commitsAt(entity.named_by)),
      statesCard(entity),
      timeline(entity),
    ],
  };
}

/**
 * Which releases have a task that is done, or why none is named.
 * @param {Entity} entity
 * @param {Commit[]} built
 * @returns {Child}
 */
function releasedIn(entity, built) {
  const shipped = entity.releases.map((number) => releases[number]);
  if (shipped.length) return list("releases", shipped, releaseLink, { first: 2, style: "plain" });
  if (!releases.length) return NO_RELEASES;
  if (!built.length) return "Not known, since no commit that built it was found.";
  const reasons = new Set(built.map((commit) => commit.whyUnreleased));
  return (reasons.size === 1 && [...reasons][0]) || "Not released yet: no release has all the commits that built it.";
}

/**
 * An attribute's value. Each item of a list that is an entity's id leads to that entity.
 * @param {string} value
 * @param {Entity} entity
 */
function attributeValue(value, { path }) {
  const items = value.split(/, ?/);
  const areIds = items.every((item) => /[\d-]/.test(item) && /\D/.test(item) && entitiesCalled(item).length);
  return areIds ? joined(items.map(idLink), ", ") : marked(value, path);
}

/** @param {Entity} entity @param {Commit[]} built */
function about(entity, built) {
  const age = ageOf(entity);
  const file = fileNamed(entity.path);
  const blocking = entity.blocked_in !== null && commitAt[entity.blocked_in];
  const attributes = entity.attributes.filter(
    ([field, value]) => value && value !== entity.id && !SHOWN_ELSEWHERE.includes(field),
  );
  return facts(
    [
      entity.status === null && entity.state !== null ? "State" : "Status",
      [statusTag(entity), age !== null && [` for ${duration(age)}, since `, day(entity.since), " (UTC)"]],
    ],
    entity.status === null
      ? entity.state !== null && ["Status", "It has none. Its checkboxes or its folder tell its state."]
      : [
          "State",
          entity.state === null
            ? "Not known for this status"
            : listLink("board", { state: entity.stage }, entity.stage),
        ],
    ...workTimes(entity),
    isWaiting(entity) && ["Waits for", joined(entity.waits_for.map(idLink), ", ")],
    entity.part_count > 0 && ["Progress", progress(entity)],
    blocking && ["Blocked in", [commitLink(blocking, subjectOf(blocking)), entity.is_unblocked && `. ${UNBLOCKED}`]],
    entity.former_ids.length > 0 && ["Formerly", entity.former_ids.join(", ")],
    ["File", file ? fileLink(file) : entity.path],
    entity.state === "done" && !built.length && ["Built by", "Of the commits that built it, none was found."],
    entity.state === "done" && ["Released in", releasedIn(entity, built)],
    ...attributes.map(
      ([field, value]) => /** @type {[string, Child]} */ ([fieldName(field), attributeValue(value ?? "", entity)]),
    ),
  );
}

/** An entity's parts, the unfinished ones first. @param {Entity} entity */
function parts(entity) {
  const order = (/** @type {Entity} */ { state }) =>
    UNFINISHED.includes(state ?? "unknown") ? 0 : state === "done" ? 1 : 2;
  const own = entity.parts.map((number) => entities[number]).sort((a, b) => order(a) - order(b));
  const title = ["Parts ", el("span", { class: "count" }, progress(entity))];
  const first = Math.min(own.filter((part) => !order(part)).length + 3, 50);
  return own.length > 0 && card(title, list("parts", own, entityRow, { first }));
}

/** @param {Entity} entity */
function criteria({ criteria, path }) {
  const ticked = criteria.filter(([, isChecked]) => isChecked).length;
  const box = (/** @type {[number, boolean]} */ [text, isChecked]) =>
    isChecked ? criterion("checked", text, path, "done") : criterion("unchecked", text, path, "open");
  return (
    criteria.length > 0 &&
    card(
      ["Criteria ", el("span", { class: "count" }, `${ticked} of ${criteria.length} ticked`)],
      list("criteria", criteria, box, { first: 50, style: "boxes" }),
    )
  );
}

/** @param {Entity} entity */
function links({ links }) {
  const draw = (/** @type {Link} */ { id, entity }) =>
    entity ? [entityLink(entity, idAndTitle(entity, el("b", {}, id))), statusTag(entity)] : id;
  const isMention = (/** @type {Link} */ link) => Number(link.relation.startsWith("mention"));
  const isOver = (/** @type {Link} */ { entity }) => Number(["done", "dropped"].includes(entity?.state ?? ""));
  const groups = groupBy(
    links.toSorted((a, b) => isMention(a) - isMention(b) || isOver(a) - isOver(b)),
    (link) => link.relation,
  );
  return (
    links.length > 0 &&
    card(
      ["Links", count(links)],
      facts(
        ...[...groups].map(
          ([relation, own]) =>
            /** @type {[string, Child]} */ ([relation, list(`links ${relation}`, own, draw, { style: "plain" })]),
        ),
      ),
    )
  );
}

/** @param {Entity} entity */
function timeline({ id, events, event_count }) {
  const byCommit = [...groupBy(events, (event) => commitAt[event.commit])];
  const cut = event_count - events.length;
  return card(
    "Timeline",
    list("timeline", byCommit, ([commit, own]) => [commitRow(commit), changes(own)], { first: 25 }),
    cut > 0 &&
      note(
        `To keep this file small, it lacks the oldest ${counted(cut, "event")}. `,
        command(`gitledger history ${quoted(id)}`),
        " has all.",
      ),
  );
}

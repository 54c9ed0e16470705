// One task, spec, decision or other entity.

import {
  commitLink,
  entitiesById,
  entityLink,
  fileLink,
  fileNamed,
  idLink,
  listLink,
  releaseLink,
} from "../address.js";
import { commitsCard, count, filesCard, fixesCard } from "../cards.js";
import { fixesAmong, groupBy } from "../counts.js";
import { el, joined } from "../dom.js";
import { isSameId } from "../matching.js";
import { commitAt, commitsAt, entities, headCommits, releases } from "../model.js";
import { beside, card, command, facts, list, missing, note, quoted } from "../parts.js";
import {
  ageOf,
  commitRow,
  endOfHistory,
  entityRow,
  isWaiting,
  progress,
  statusTag,
  subjectOf,
  UNBLOCKED,
  UNFINISHED,
} from "../rows.js";
import { counted, day, duration, inline, prose } from "../words.js";
import { changes, criterion } from "./events.js";

/** @import { Route } from "../address.js" */
/** @import { Entity, Link } from "../model.js" */
/** @import { View } from "../parts.js" */

const SHOWN_ELSEWHERE = ["id", "title", "status"];

/** @param {Route} route @returns {View} */
export function entityView({ name, filters }) {
  const named = entitiesCalled(name);
  const entity = named.find(({ key }) => !filters.key || key === filters.key);
  if (!entity) return missing("entity", name);
  const built = commitsAt([...entity.built_by, ...entity.parts_built_by].sort((a, b) => a - b));
  const own = new Set(built);
  const twins = named.filter((other) => other !== entity);
  return {
    title: `${entity.id} ${entity.title ?? ""}`.trim(),
    heading: [el("span", { class: "id" }, entity.id), " ", inline(entity.title ?? "")],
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
      entity.summary && card(null, prose(entity.summary)),
      card(null, about(entity), ageOf(entity) !== null && note(endOfHistory())),
      parts(entity),
      criteria(entity),
      entity.resolution && card("Resolution", prose(entity.resolution)),
      links(entity),
      beside(commitsCard("Commits that built it", built), filesCard(built)),
      fixesCard(
        "Fixes that suspect those commits",
        fixesAmong(headCommits.filter((fix) => fix.suspect && own.has(fix.suspect.commit) && !own.has(fix))),
      ),
      commitsCard("Other commits that name it", commitsAt(entity.named_by)),
      timeline(entity),
    ],
  };
}

/** Those that have an id now come before those that once had it. @param {string} name */
function entitiesCalled(name) {
  const holders = entitiesById.get(name) ?? entities.filter(({ id }) => isSameId(id, name));
  return holders.length ? holders : entities.filter(({ former_ids }) => former_ids.some((id) => isSameId(id, name)));
}

/** @param {Entity} entity */
function about(entity) {
  const age = ageOf(entity);
  const file = fileNamed(entity.path);
  const blocking = entity.blocked_in !== null && commitAt[entity.blocked_in];
  const shipped = entity.releases.map((number) => releases[number]);
  const attributes = entity.attributes.filter(([field, value]) => value && !SHOWN_ELSEWHERE.includes(field));
  return facts(
    ["Status", [statusTag(entity), age !== null && [` for ${duration(age)}, since `, day(entity.since), " (UTC)"]]],
    entity.state !== null && ["State", listLink("board", { state: entity.stage }, entity.stage)],
    isWaiting(entity) && ["Waits for", joined(entity.waits_for.map(idLink), ", ")],
    entity.part_count > 0 && ["Progress", progress(entity)],
    blocking && ["Blocked in", [commitLink(blocking, subjectOf(blocking)), entity.is_unblocked && `. ${UNBLOCKED}`]],
    entity.former_ids.length > 0 && ["Formerly", entity.former_ids.join(", ")],
    ["File", file ? fileLink(file) : entity.path],
    entity.state === "done" &&
      shipped.length > 0 && ["Released in", list("releases", shipped, releaseLink, { first: 2, style: "plain" })],
    ...attributes.map(
      ([field, value]) => /** @type {[string, import("../dom.js").Child]} */ ([field, inline(value ?? "", idLink)]),
    ),
  );
}

/** What is left comes first. @param {Entity} entity */
function parts(entity) {
  const order = (/** @type {Entity} */ { state }) =>
    UNFINISHED.includes(state ?? "unknown") ? 0 : state === "done" ? 1 : 2;
  const own = entity.parts.map((number) => entities[number]).sort((a, b) => order(a) - order(b));
  const title = ["Parts ", el("span", { class: "count" }, progress(entity))];
  const first = Math.min(own.filter((part) => !order(part)).length + 3, 50);
  return own.length > 0 && card(title, list("parts", own, entityRow, { first }));
}

/** @param {Entity} entity */
function criteria({ criteria }) {
  const ticked = criteria.filter(([, isChecked]) => isChecked).length;
  const box = (/** @type {[number, boolean]} */ [text, isChecked]) =>
    isChecked ? criterion("checked", text, "done") : criterion("unchecked", text, "open");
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
    entity ? [entityLink(entity, [el("b", {}, id), " ", inline(entity.title ?? "")]), statusTag(entity)] : id;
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
            /** @type {[string, import("../dom.js").Child]} */ ([
              relation,
              list(`links ${relation}`, own, draw, { style: "plain" }),
            ]),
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

// The entities by state: who has waited how long, and how the work has flowed.

import { listLink } from "../address.js";
import { count } from "../cards.js";
import { barChart } from "../charts.js";
import { groupBy, ranked, sum } from "../counts.js";
import { data, rows } from "../data.js";
import { el } from "../dom.js";
import { checkboxes, choicesOf, filtered, menu, searchBox } from "../filters.js";
import { entityMatches, hasStatus, hiddenTexts, wordsOf } from "../matching.js";
import { entities } from "../model.js";
import { card, fold, list, note, table, tally } from "../parts.js";
import { axisOver, lifetime, spanOf } from "../periods.js";
import { ageOf, endOfHistory, entityRow, foundRow, UNFINISHED } from "../rows.js";
import { DAY, medianDuration, number } from "../words.js";
import { cycleTimeCard, timeInStatesCard } from "./states.js";

/** @import { Route } from "../address.js" */
/** @import { Option } from "../filters.js" */
/** @import { Entity } from "../model.js" */
/** @import { View } from "../parts.js" */

/** The board's columns, in order, with their headings. @type {Record<string, string>} */
export const STAGES = {
  open: "Open",
  active: "Active",
  blocked: "Blocked",
  unknown: "No known state",
  done: "Done",
  dropped: "Dropped",
  archived: "Archived",
  deleted: "Deleted",
};

const MOST_STATUSES_OFFERED = 24;
// Some projects write a sentence where the status goes.
const LONGEST_STATUS_OFFERED = 30;

/** @param {Entity} entity */
const isLive = (entity) => !entity.is_archived && !entity.is_deleted;

/** The stages that some entities are in, in the board's order. @param {Entity[]} some */
function stagesOf(some) {
  const groups = groupBy(some, (entity) => entity.stage);
  return Object.keys(STAGES).flatMap((stage) => (groups.has(stage) ? { stage, members: groups.get(stage) ?? [] } : []));
}

export function stageSummary() {
  return el(
    "p",
    { class: "legend" },
    stagesOf(entities).map(({ stage, members }) =>
      listLink("board", { state: stage }, [
        el("i", { class: stage }),
        `${number(members.length)} ${STAGES[stage].toLowerCase()}`,
      ]),
    ),
  );
}

/** @param {Route} route @returns {View} */
export function boardView(route) {
  const types = ranked(entities, (entity) => entity.type).map(([type]) => /** @type {Option} */ ([type, type]));
  const states = stagesOf(entities).map(({ stage }) => /** @type {Option} */ ([stage, STAGES[stage]]));
  const live = entities.filter((entity) => isLive(entity) && entity.status);
  const statuses = ranked(live, ({ status }) => status?.toLowerCase()).map(([, [{ status }]]) => status ?? "");
  const offered = statuses.filter(({ length }) => length <= LONGEST_STATUS_OFFERED).slice(0, MOST_STATUSES_OFFERED);
  const controls = [
    searchBox(route, "Id, title, text, status, path or hash"),
    menu(route, "state", "State", [["", "Every state"], ...states]),
    types.length > 1 && menu(route, "type", "Type", [["", "Every type"], ...types]),
    checkboxes(route, "status", "Statuses", offered),
    statuses.length > offered.length &&
      note(`This offers ${offered.length} of ${number(statuses.length)} statuses. Type any other into the box.`),
  ];
  return {
    title: "Board",
    body: filtered(route, controls, () => {
      const { q, state, type, status } = route.filters;
      const [words, wanted] = [wordsOf(q), choicesOf(status, statuses)];
      const ofType = entities.filter((entity) => !type || entity.type === type);
      // Word by word, "to do" would find most of what is done.
      const isStatus = words.length > 1 && entities.some((entity) => hasStatus(entity, words));
      const found = ofType.filter(
        (entity) =>
          (!state || choicesOf(state).includes(entity.stage)) &&
          (isStatus ? hasStatus : entityMatches)(entity, words) &&
          (!status || (isLive(entity) && wanted.includes(entity.status?.toLowerCase() ?? ""))),
      );
      const isSearch = Boolean(words.length || state || status);
      const present = found.filter((entity) => !entity.is_deleted || state === "deleted").length;
      return [
        tally(present, "entity", [
          found.length > present && `And ${number(found.length - present)} that HEAD no longer has. `,
          endOfHistory(),
        ]),
        columns(found, isSearch, q),
        !isSearch && [flowCard(type), cycleTimeCard(ofType), timeInStatesCard(ofType, type), statusCard(ofType, type)],
      ];
    }),
  };
}

/**
 * The board's columns. Among unfinished entities the longest waiting comes first, and among finished ones the latest.
 * @param {Entity[]} found
 * @param {boolean} isSearch
 * @param {string | null | undefined} query
 */
function columns(found, isSearch, query) {
  const stages = stagesOf(found).map(({ stage, members }) => {
    const isUnfinished = UNFINISHED.includes(stage);
    const ordered = members.toSorted((a, b) => ((a.since ?? 0) - (b.since ?? 0)) * (isUnfinished ? 1 : -1));
    const title = [el("i", { class: stage }), STAGES[stage], count(members)];
    const draw = () =>
      list(`board ${stage}`, ordered, foundRow(entityRow, hiddenTexts, query), { first: isSearch ? 25 : 6 });
    return { isShown: isSearch || isUnfinished || stage === "done", stage, title, draw };
  });
  const folded = stages.filter(({ isShown }) => !isShown);
  return [
    el(
      "div",
      { class: "board" },
      stages.map(({ isShown, title, draw }) => isShown && card(title, draw())),
    ),
    folded.length > 0 &&
      card(
        null,
        folded.map(({ stage, title, draw }) => fold(stage, title, draw)),
      ),
  ];
}

/** @param {string | null | undefined} type */
function flowCard(type) {
  const steps = rows(data.flow).filter((step) => !type || step.type === type);
  const span = spanOf([...steps.map((step) => step.time), lifetime && lifetime.to - DAY]);
  if (!steps.length || !span) return null;
  const axis = axisOver(span);
  // What a wrong clock puts in the future counts in the last column.
  const ends = axis.columns.map(({ to }) => (to < span.to ? to : Infinity));
  const byStage = groupBy(steps, (step) => step.stage);
  const series = ["archived", "dropped", "done", "unknown", "blocked", "active", "open"]
    .map((stage) => ({
      label: STAGES[stage].toLowerCase(),
      colour: stage,
      values: ends.map((to) => sum((byStage.get(stage) ?? []).map(({ time, step }) => (time < to ? step : 0)))),
    }))
    .filter(({ values }) => values.some(Boolean));
  const describe = (/** @type {number} */ place) =>
    series
      .toReversed()
      .flatMap(({ label, values }) => (values[place] ? `${number(values[place])} ${label}` : []))
      .join(", ") || "none";
  return card(
    "Flow",
    note(`How many were in each state at the end of each ${axis.unit}.`),
    barChart("Flow", axis, series, describe),
  );
}

/**
 * How long entities stay in each status. Spellings that differ only in case are one status.
 * @param {Entity[]} some
 * @param {string | null | undefined} type
 */
function statusCard(some, type) {
  const members = new Set(some);
  const stays = groupBy(
    rows(data.stays).filter((stay) => members.has(entities[stay.entity])),
    (stay) => stay.status.toLowerCase(),
  );
  const live = groupBy(
    some.filter((entity) => isLive(entity) && entity.status),
    (entity) => entity.status?.toLowerCase() ?? "",
  );
  const statuses = [...new Set([...live.keys(), ...stays.keys()])]
    .map((key) => {
      const [now, ended] = [live.get(key) ?? [], stays.get(key) ?? []];
      const [[status]] = ranked(now.length ? now : ended, (/** @type {{status: string | null}} */ each) => each.status);
      return { status, now, ended };
    })
    .sort((a, b) => b.now.length - a.now.length || b.ended.length - a.ended.length);
  return (
    statuses.length > 0 &&
    card(
      "Time in each status",
      note("Age is that of the entities in a status now, archived ones aside. A stay is that of one that moved on."),
      table(
        "statuses",
        statuses,
        [
          ["Status", ({ status, now }) => (now.length ? listLink("board", { status, type }, status) : status)],
          ["Now", ({ now }) => number(now.length)],
          ["Median age", ({ now }) => medianDuration(now.flatMap((entity) => ageOf(entity) ?? []))],
          ["Moved on", ({ ended }) => number(ended.length)],
          ["Median stay", ({ ended }) => medianDuration(ended.map((stay) => stay.seconds))],
        ],
        20,
      ),
    )
  );
}

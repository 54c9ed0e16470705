// How long entities stay in each state, and their cycle times. An entity needs no status for these: its checkboxes or
// its
// folder can tell its state.

import { commitLink, listLink } from "../address.js";
import { groupBy, ranked } from "../counts.js";
import { data } from "../data.js";
import { commitAt } from "../model.js";
import { aside, card, note, table, tag } from "../parts.js";
import { subjectOf } from "../rows.js";
import { day, duration, medianDuration, number } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { Entity } from "../model.js" */

const STATES = ["open", "active", "blocked", "done", "dropped"];

/** The seconds from first being active to being done. Null unless history shows both. @param {Entity} entity */
function cycleTime({ started_at, done_at }) {
  return started_at !== null && done_at !== null && done_at >= started_at ? done_at - started_at : null;
}

/**
 * When work on an entity started and ended, as facts for its page.
 * @param {Entity} entity
 * @returns {([string, Child] | false)[]}
 */
export function workTimes(entity) {
  const { started_at, done_at } = entity;
  const seconds = cycleTime(entity);
  const unknown = started_at === null ? "no commit shows it as active" : "the dates of its commits are out of order";
  return [
    started_at !== null && ["Started", day(started_at)],
    done_at !== null && ["Done", day(done_at)],
    done_at !== null && ["Cycle time", seconds === null ? `Not known: ${unknown}.` : duration(seconds)],
  ];
}

/** Each state that one entity has been in. @param {Entity} entity */
export function statesCard({ statePeriods }) {
  return (
    statePeriods.length > 0 &&
    card(
      "States",
      table(
        "states",
        statePeriods,
        [
          [
            "State",
            ({ state, commit }) => [
              tag(state, state),
              aside(commitLink(commitAt[commit], subjectOf(commitAt[commit]))),
            ],
          ],
          ["From (UTC)", ({ time }) => day(time)],
          ["Stayed", ({ seconds }) => (seconds === null ? "still" : duration(seconds))],
        ],
        20,
      ),
    )
  );
}

/** @param {Entity[]} some */
export function cycleTimeCard(some) {
  const types = ranked(
    some.filter((entity) => entity.done_at !== null),
    (entity) => entity.type,
  ).map(([type, done]) => ({ type, done, times: done.flatMap((entity) => cycleTime(entity) ?? []) }));
  return (
    types.length > 0 &&
    card(
      "Cycle time",
      note(
        "From first being active to being done, archived ones too. It is not known for one that went to done in a " +
          "single commit, so the median leaves those out.",
      ),
      table("cycle times", types, [
        ["Type", ({ type }) => type],
        ["Done", ({ done }) => number(done.length)],
        ["Known for", ({ times }) => number(times.length)],
        ["Median", ({ times }) => (times.length ? medianDuration(times) : "not known")],
      ]),
    )
  );
}

/** @param {Entity[]} some @param {string | null | undefined} type The type that the board is narrowed to. */
export function timeInStatesCard(some, type) {
  const periods = groupBy(
    some.flatMap((entity) => entity.statePeriods.map((period) => ({ ...period, isArchived: entity.is_archived }))),
    (period) => period.state,
  );
  const states = STATES.filter((state) => periods.has(state)).map((state) => {
    const own = periods.get(state) ?? [];
    const lasting = own.filter(({ seconds, isArchived }) => seconds === null && !isArchived);
    const ages = lasting.flatMap(({ time }) => (time === null ? [] : Math.max(0, data.written_at - time)));
    return { state, lasting, ages, stays: own.flatMap(({ seconds }) => seconds ?? []) };
  });
  return (
    states.length > 0 &&
    card(
      "Time by state",
      note("A state comes from a status, from checkboxes or from a folder. Archived entities count only in the stays."),
      table("time by state", states, [
        ["State", ({ state, lasting }) => (lasting.length ? listLink("board", { state, type }, state) : state)],
        ["Now", ({ lasting }) => number(lasting.length)],
        ["Median age", ({ ages }) => medianDuration(ages)],
        ["Moved on", ({ stays }) => number(stays.length)],
        ["Median stay", ({ stays }) => medianDuration(stays)],
      ]),
    )
  );
}

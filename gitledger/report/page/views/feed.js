// What happened to the entities, commit by commit.

import { groupBy, sum } from "../counts.js";
import { chip, filtered, menu, periodSwitches, searchBox } from "../filters.js";
import { hasHash, matches, wordsOf } from "../matching.js";
import { commitAt, entities, events } from "../model.js";
import { card, command, list, note, tally } from "../parts.js";
import { periodOf, within } from "../periods.js";
import { commitRow } from "../rows.js";
import { counted } from "../words.js";
import { changesByEntity, eventMatches } from "./events.js";

/** @import { Route } from "../address.js" */
/** @import { Commit } from "../model.js" */
/** @import { View } from "../parts.js" */

const MINOR_KINDS = ["content", "renamed"];

/** @param {Route} route @returns {View} */
export function feedView(route) {
  const cut = sum(entities.map((entity) => entity.event_count)) - events.length;
  const controls = [
    searchBox(route, "Id, title, change, subject, author or hash"),
    menu(route, "events", "Which events", [
      ["", "Without edits and moves"],
      ["all", "Every event"],
    ]),
    periodSwitches(route),
    chip(route, "person"),
  ];
  return {
    title: "Feed",
    body: filtered(route, controls, () => {
      const { q, events: kinds, period, person } = route.filters;
      const words = wordsOf(q);
      const telling = events.filter((event) => kinds || event.archives || !MINOR_KINDS.includes(event.kind));
      const saysSo = (/** @type {Commit} */ commit) =>
        words.every((word) => hasHash(commit, word) || matches([word], commit.subject, commit.person));
      const found = telling
        .filter((event) => !person || commitAt[event.commit].person === person)
        .filter((event) => saysSo(commitAt[event.commit]) || eventMatches(event, words));
      const byCommit = groupBy(found, (event) => commitAt[event.commit]);
      const commits = within(periodOf(period), [...byCommit.keys()]);
      return card(
        null,
        tally(commits.length, "commit", "What each did to tasks and plans."),
        list("feed", commits, (commit) => [commitRow(commit), changesByEntity(byCommit.get(commit) ?? [], words)], {
          first: 25,
        }),
        cut > 0 &&
          note(
            `To keep this file small, it lacks the oldest ${counted(cut, "event")}. `,
            command("gitledger history"),
            " has all.",
          ),
      );
    }),
  };
}

// What happened to the entities, commit by commit.

import { groupBy, sum } from "../counts.js";
import { filtered, menu, periodSwitches, searchBox } from "../filters.js";
import { commitsMatching, matches, wordsOf } from "../matching.js";
import { commitAt, entities, events } from "../model.js";
import { card, command, list, note, tally } from "../parts.js";
import { periodOf, within } from "../periods.js";
import { commitRow } from "../rows.js";
import { counted } from "../words.js";
import { changesByEntity } from "./events.js";

/** @import { Route } from "../address.js" */
/** @import { View } from "../parts.js" */

const MINOR_KINDS = ["content", "renamed"];

/** @param {Route} route @returns {View} */
export function feedView(route) {
  const cut = sum(entities.map((entity) => entity.event_count)) - events.length;
  const controls = [
    searchBox(route, "Id, title, subject, author or hash"),
    menu(route, "events", "Which events", [
      ["", "Without edits and moves"],
      ["all", "Every event"],
    ]),
    periodSwitches(route),
  ];
  return {
    title: "Feed",
    body: filtered(route, controls, () => {
      const { q, events: kinds, period } = route.filters;
      const words = wordsOf(q);
      const telling = events.filter((event) => kinds || event.archives || !MINOR_KINDS.includes(event.kind));
      const named = new Set(commitsMatching([...new Set(telling.map((event) => commitAt[event.commit]))], q));
      const found = telling.filter(
        ({ commit, entity }) =>
          named.has(commitAt[commit]) ||
          matches(words, entities[entity].id, entities[entity].title, entities[entity].path),
      );
      const byCommit = groupBy(found, (event) => commitAt[event.commit]);
      const commits = within(periodOf(period), [...byCommit.keys()]);
      return card(
        null,
        tally(commits.length, "commit", "What each did to tasks and plans."),
        list("feed", commits, (commit) => [commitRow(commit), changesByEntity(byCommit.get(commit) ?? [])], {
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

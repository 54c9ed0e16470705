// What happened to the entities, commit by commit.

import { listLink } from "../address.js";
import { groupBy, sum } from "../counts.js";
import { chip, filtered, menu, periodSwitches, searchBox } from "../filters.js";
import { hasHash, matches, namesOf, wordsOf } from "../matching.js";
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
      // Each word may be found in the commit or in the event, so an author and a task's id find that author's work on
      // it.
      const wordsLeft = (/** @type {Commit} */ commit) =>
        words.filter((word) => !hasHash(commit, word) && !matches([word], commit.subject, ...namesOf(commit.person)));
      const found = events
        .filter((event) => !person || commitAt[event.commit].person === person)
        .filter((event) => eventMatches(event, wordsLeft(commitAt[event.commit])));
      const shown = found.filter((event) => kinds || event.archives || !MINOR_KINDS.includes(event.kind));
      const byCommit = groupBy(shown, (event) => commitAt[event.commit]);
      const commits = within(periodOf(period), [...byCommit.keys()]);
      const all = within(periodOf(period), [...new Set(found.map((event) => commitAt[event.commit]))]);
      const hidden = all.length - commits.length;
      return card(
        null,
        tally(commits.length, "commit", [
          "What each did to tasks and plans. ",
          hidden > 0 &&
            listLink(
              "feed",
              { ...route.filters, events: "all" },
              `${counted(hidden, "more commit")} only edited or moved them.`,
            ),
        ]),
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

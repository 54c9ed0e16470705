// The pull requests that HEAD's messages name, with their sizes and lead times, and one of them.

import { commitLink, externalLink, listLink, personLink, pullRequestLink } from "../address.js";
import { commitsCard, tasksCard } from "../cards.js";
import { barChart } from "../charts.js";
import { median } from "../counts.js";
import { data } from "../data.js";
import { el } from "../dom.js";
import { chip, filtered, menu, periodSwitches, searchBox } from "../filters.js";
import { inline } from "../markdown.js";
import { matches, namesOf, wordsOf } from "../matching.js";
import { headCommits, pullRequests } from "../model.js";
import { beside, card, facts, missing, note, table, tag, tally } from "../parts.js";
import { axisOver, periodOf, spanOf, spelled, within } from "../periods.js";
import { details, subjectOf } from "../rows.js";
import { counted, DAY, day, duration, moment, number } from "../words.js";

/** @import { Filters, Route } from "../address.js" */
/** @import { PullRequest } from "../model.js" */
/** @import { View } from "../parts.js" */
/** @import { Axis } from "../periods.js" */

const HOUR = 3600;
const MOST_LINES_OF_A_SMALL_ONE = 50;
const MOST_LINES_OF_A_MEDIUM_ONE = 500;
const UNKNOWN = "not known";
const ABOUT_LEAD_TIME =
  "Lead time runs from the first commit to the landing on HEAD. A squash or a rebase leaves no merge to tell it, and " +
  "git does not know when a pull request was opened or reviewed.";

/** @param {PullRequest} request */
function sizeOf({ lines }) {
  if (lines === null) return "unknown";
  return lines <= MOST_LINES_OF_A_SMALL_ONE ? "small" : lines <= MOST_LINES_OF_A_MEDIUM_ONE ? "medium" : "large";
}

/** @param {number | null} count */
const figure = (count) => (count === null ? UNKNOWN : number(count));

/** @param {PullRequest} request */
const linesOf = ({ additions, deletions }) =>
  additions === null || deletions === null ? UNKNOWN : `+${number(additions)} −${number(deletions)}`;

/** @param {PullRequest} request */
function titleOf({ title, commit }) {
  if (title !== null) return inline(title);
  return commit.hash === null ? "(too old: its title is cut)" : "(merged in a batch: its title is not known)";
}

/** Search numbers, titles and authors. @param {string | null | undefined} query */
export function pullRequestsMatching(query) {
  const words = wordsOf(query);
  return pullRequests.filter(({ name, title, person }) => matches(words, name, title, ...namesOf(person)));
}

/** @param {PullRequest[]} some */
export function pullRequestTable(some, first = 50) {
  return table(
    "pull requests",
    some,
    [
      [
        "Pull request",
        (request) => [
          pullRequestLink(request.name, [el("b", {}, request.name), " ", titleOf(request)]),
          Boolean(request.fix_count) && tag("fix", "fix"),
          details(day(request.time), personLink(request.person)),
        ],
      ],
      ["Commits", ({ commit_count }) => figure(commit_count)],
      ["Files", ({ file_count }) => figure(file_count)],
      ["Lines", linesOf],
      ["Lead time", ({ lead_seconds }) => (lead_seconds === null ? UNKNOWN : duration(lead_seconds))],
    ],
    first,
  );
}

/** @param {Route} route @returns {View} */
export function pullRequestsView(route) {
  const controls = [
    searchBox(route, "Number, title or author"),
    menu(route, "size", "Size", [
      ["", "Any size"],
      ["small", `Up to ${MOST_LINES_OF_A_SMALL_ONE} lines`],
      ["medium", `${MOST_LINES_OF_A_SMALL_ONE + 1} to ${MOST_LINES_OF_A_MEDIUM_ONE} lines`],
      ["large", `Over ${MOST_LINES_OF_A_MEDIUM_ONE} lines`],
      ["unknown", "Size not known"],
    ]),
    menu(route, "fixes", "Kind", [
      ["", "Every kind"],
      ["only", "With a fix"],
    ]),
    menu(route, "sort", "Order", [
      ["", "Latest first"],
      ["largest", "Largest first"],
      ["slowest", "Slowest first"],
    ]),
    periodSwitches(route),
    chip(route, "person"),
  ];
  return { title: "Pull requests", body: filtered(route, controls, () => results(route.filters)) };
}

/** @param {Filters} filters */
function results(filters) {
  const { q, period, person, size, fixes, sort } = filters;
  const found = within(periodOf(period), pullRequestsMatching(q)).filter(
    (request) =>
      (!person || request.person === person) && (!size || sizeOf(request) === size) && (!fixes || request.fix_count),
  );
  const weight = (/** @type {PullRequest} */ request) =>
    (sort === "largest" ? request.lines : sort === "slowest" ? request.lead_seconds : 0) ?? -Number.MAX_SAFE_INTEGER;
  const span = periodOf(period) ?? spanOf(found.map(({ time }) => time));
  const axis = span && found.length > 0 && axisOver(span);
  return [
    tally(
      found.length,
      "pull request",
      "Only those that a message on HEAD names. Open and declined ones leave no trace.",
    ),
    axis &&
      beside(
        medianCard(found, axis, filters, {
          name: "size",
          unitFor: () => ["lines", 1],
          of: ({ lines }) => lines,
          spell: (lines) => counted(lines, "line"),
          about: "Size is the lines that its commits add and delete.",
        }),
        medianCard(found, axis, filters, {
          name: "lead time",
          unitFor: (highest) => (highest > 4 * DAY ? ["days", DAY] : ["hours", HOUR]),
          of: ({ lead_seconds }) => lead_seconds,
          spell: duration,
          about: ABOUT_LEAD_TIME,
        }),
      ),
    found.length > 0 && card(null, pullRequestTable(found.toSorted((a, b) => weight(b) - weight(a)))),
  ];
}

/**
 * @typedef {object} Measure
 * @property {string} name
 * @property {(highest: number) => [name: string, size: number]} unitFor The unit of a chart with that highest bar.
 * @property {(request: PullRequest) => number | null} of Null if it is not known.
 * @property {(value: number) => string} spell
 * @property {string} about
 */

/**
 * The median of a measure, in all and over time. Each median says how many of the pull requests it rests on.
 * @param {PullRequest[]} requests
 * @param {Axis} axis
 * @param {Filters} filters
 * @param {Measure} measure
 */
function medianCard(requests, axis, filters, { name, unitFor, of, spell, about }) {
  function summary(/** @type {PullRequest[]} */ some) {
    const known = some.flatMap((request) => of(request) ?? []);
    const [middle, all] = [median(known), counted(some.length, "pull request")];
    if (middle === null) return { middle, text: some.length ? `${UNKNOWN} for ${all}` : "no pull requests" };
    return {
      middle,
      text: `${spell(middle)}, from ${known.length < some.length ? `${number(known.length)} of ` : ""}${all}`,
    };
  }
  const whole = summary(requests);
  const groups = axis.columns.map((column) => within(column, requests));
  const columns = groups.map(summary);
  const [unitName, unitSize] = unitFor(Math.max(...columns.map(({ middle }) => middle ?? 0)));
  const series = { label: name, colour: "commit", values: columns.map(({ middle }) => (middle ?? 0) / unitSize) };
  const links = (/** @type {number} */ place) =>
    groups[place].length > 0 && listLink("pulls", { ...filters, period: spelled(axis.columns[place]) }, "List them");
  const unknownAt = columns.map(({ middle }, place) => middle === null && groups[place].length > 0);
  return card(
    `Median ${name}`,
    el("p", { class: "median" }, whole.text),
    whole.middle !== null && [
      note(
        `In ${unitName}, by the ${axis.unit} of landing.`,
        unknownAt.includes(true) && " It is not known where the chart is hatched.",
      ),
      barChart(`Median ${name}`, axis, [series], (place) => columns[place].text, links, unknownAt),
    ],
    note(about),
  );
}

/** @param {Route} route @returns {View} */
export function pullRequestView(route) {
  const name = /^[#!]/.test(route.name) ? route.name : `#${route.name}`;
  const uses = pullRequests.filter((request) => request.name === name);
  if (!uses.length) return missing("pull request", name, note("It has only those that a message on HEAD names."));
  const commits = headCommits.filter((commit) => commit.pullRequests?.includes(name));
  const [latest] = uses;
  return {
    title: uses.length > 1 ? name : `${name} ${latest.title ?? ""}`.trim(),
    heading: [el("span", { class: "id" }, name), uses.length === 1 && [" ", titleOf(latest)]],
    kind: "Pull request",
    body: [
      uses.length > 1 && note(`${uses.length} pull requests have this number, as happens with forks.`),
      uses.map((request) => card(uses.length > 1 && titleOf(request), about(request))),
      note(
        ABOUT_LEAD_TIME,
        data.forge && [" ", externalLink(data.forge.pull_request + name.slice(1), "Open on the forge")],
      ),
      commitsCard("Commits and merges under this number", commits),
      tasksCard(commits),
    ],
  };
}

/** @param {PullRequest} request */
function about(request) {
  const { person, time, lead_seconds, commit, commit_count, file_count, fix_count } = request;
  return facts(
    ["Author", personLink(person)],
    ["Landed", moment(time)],
    ["Lead time", lead_seconds === null ? UNKNOWN : duration(lead_seconds)],
    ["Commits", figure(commit_count)],
    ["Files", figure(file_count)],
    ["Lines", linesOf(request)],
    ["Fixes", figure(fix_count)],
    [commit.isMerge ? "Merge" : "Last commit", commitLink(commit, subjectOf(commit))],
  );
}

// How busy a feature, file or person was in a period, and the orders that such rows can be put in.

import { latestTime } from "./counts.js";
import { fixesWithin, within } from "./periods.js";

/** @import { Option } from "./filters.js" */
/** @import { Commit } from "./model.js" */
/** @import { Span } from "./periods.js" */

/** @typedef {{commits: Commit[], fixes: Commit[], latest: number | null}} Activity */

/** @type {Option[]} */
export const ORDERS = [
  ["", "Most commits"],
  ["fixes", "Most fixes"],
  ["latest", "Latest first"],
];

/** @param {Commit[]} all @param {Span | null} period @returns {Activity} */
export function activityOf(all, period) {
  const commits = within(period, all);
  return { commits, fixes: fixesWithin(period, all), latest: latestTime(commits) };
}

/**
 * @template {Activity} Row
 * @param {Row[]} rows
 * @param {string | null} [order] One of ORDERS.
 */
export function sorted(rows, order) {
  const weight = (/** @type {Row} */ row) =>
    order === "fixes" ? row.fixes.length : order === "latest" ? (row.latest ?? 0) : 0;
  return rows.toSorted((a, b) => weight(b) - weight(a) || b.commits.length - a.commits.length);
}

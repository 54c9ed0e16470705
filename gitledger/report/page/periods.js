// Stretches of time: the period that a reader chooses, and the columns of a chart. All are in UTC.

import { fixesAmong } from "./counts.js";
import { data } from "./data.js";
import { headCommits } from "./model.js";
import { calendar, DAY, isoDay } from "./words.js";

/** @import { Commit } from "./model.js" */

/** @typedef {{from: number, to: number, isChosen?: boolean}} Span It ends just before `to`. */
/** @typedef {Span & {name: string, tick: string | null, isPart: boolean}} Column */
/** @typedef {{unit: string, columns: Column[]}} Axis */

const MOST_COLUMNS = 62;
const MOST_TICKS = 12;
/** @type {[value: string, label: string][]} */
export const PERIODS = [
  ["3y", "3 years"],
  ["1y", "1 year"],
  ["90d", "90 days"],
  ["30d", "30 days"],
  ["7d", "7 days"],
];

/**
 * The days from the first of some times to the last. Times that must come from a wrong clock are left out.
 * @param {(number | null)[]} times
 */
export function spanOf(times) {
  const known = times.filter((time) => time !== null);
  const likely = known.filter((time) => time > 365 * DAY && time < data.written_at + DAY);
  const days = (likely.length ? likely : known).map((time) => time - (time % DAY));
  return days.length
    ? { from: days.reduce((a, b) => Math.min(a, b)), to: days.reduce((a, b) => Math.max(a, b)) + DAY }
    : null;
}

export const lifetime = spanOf(headCommits.map((commit) => commit.time));

/**
 * Read a period: a length such as 2w, which ends with the newest commit; a year, month or day; or two of those, as in
 * 2019-07-01..2019-09-30.
 * @param {string | null | undefined} text
 * @returns {Span | null} Null for all time.
 */
export function periodOf(text) {
  const [, count, unit] = /^(\d{1,4})([dwmy])$/.exec(text ?? "") ?? [];
  const days = Math.round(Number(count) * ({ d: 1, w: 7, m: 30, y: 365.25 }[unit] ?? 0));
  if (days && lifetime) return { from: lifetime.to - days * DAY, to: lifetime.to, isChosen: true };
  const [first, last = first, ...more] = (text ?? "").split("..").map(calendarSpan);
  return first && last && !more.length && first.from < last.to
    ? { from: first.from, to: last.to, isChosen: true }
    : null;
}

/** @param {string} text Such as 2019, 2019-07 or 2019-07-31. */
function calendarSpan(text) {
  const [, year, month, day] = (/^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?$/.exec(text) ?? []).map(Number);
  const from = Date.parse(text) / 1000;
  // Date.parse takes 30 February for a day in March.
  if (!year || Number.isNaN(from) || !isoDay(from).startsWith(text)) return null;
  return { from, to: day ? from + DAY : Date.UTC(year, month || 12) / 1000 };
}

/** @param {Span} span @param {string} between */
export function spelled(span, between = "..") {
  return isoDay(span.from) + between + isoDay(span.to - DAY);
}

/**
 * @template {{time: number | null}} Dated
 * @param {Span | null} span
 * @param {Dated[]} items
 */
export function within(span, items) {
  return span ? items.filter(({ time }) => time !== null && span.from <= time && time < span.to) : items;
}

/**
 * The fixes in a period. Each counts at the date of its first copy, so that it falls into one period only.
 * @param {Span | null} span
 * @param {Commit[]} commits
 */
export function fixesWithin(span, commits) {
  return within(span, fixesAmong(commits));
}

/**
 * @typedef {object} Unit
 * @property {string} name
 * @property {(time: number) => number} index Counts the units up to a time.
 * @property {(index: number) => number} start
 * @property {(time: number) => string} label
 * @property {number[]} strides The steps between ticks that fall on round dates.
 */

/** @param {string} name @param {number} days @param {string} prefix @returns {Unit} */
function ofDays(name, days, prefix) {
  const monday = 4 * DAY;
  return {
    name,
    index: (time) => Math.floor((time - monday) / (days * DAY)),
    start: (index) => monday + index * days * DAY,
    label: (time) => `${prefix}${calendar(time).day} ${calendar(time).monthName} ${calendar(time).year}`,
    strides: days === 1 ? [1, 2, 7] : [1, 2, 4, 8],
  };
}

/**
 * @param {string} name
 * @param {number} months
 * @param {Unit["label"]} label
 * @param {number[]} strides
 * @returns {Unit}
 */
function ofMonths(name, months, label, strides) {
  return {
    name,
    index: (time) => Math.floor((12 * calendar(time).year + calendar(time).month) / months),
    start: (index) => Date.UTC(Math.floor((index * months) / 12), (index * months) % 12) / 1000,
    label,
    strides,
  };
}

const UNITS = [
  ofDays("day", 1, ""),
  ofDays("week", 7, "Week of "),
  ofMonths("month", 1, (time) => `${calendar(time).monthName} ${calendar(time).year}`, [1, 2, 3, 6]),
  ofMonths("quarter", 3, (time) => `Q${Math.floor(calendar(time).month / 3) + 1} ${calendar(time).year}`, [4, 8]),
  ofMonths("year", 12, (time) => String(calendar(time).year), [1, 2, 5, 10]),
];

/** Divide a span into the shortest calendar unit that fits. @param {Span} span @returns {Axis} */
export function axisOver(span) {
  const unit = UNITS.find(({ index }) => index(span.to - 1) - index(span.from) < MOST_COLUMNS) ?? UNITS[4];
  const last = unit.index(span.to - 1);
  const count = Math.min(last - unit.index(span.from) + 1, MOST_COLUMNS);
  const stride = unit.strides.find((step) => count <= step * MOST_TICKS) ?? 1;
  const columns = Array.from({ length: count }, (_, place) => {
    const index = last - count + 1 + place;
    const start = unit.start(index);
    const name = unit.label(start);
    const tick = index % stride ? null : name.replace(/^Week of |^Q1 /, "");
    const end = unit.start(index + 1);
    const own = { from: Math.max(start, span.from), to: Math.min(end, span.to) };
    // Where history itself begins or ends within a column, nothing is left out.
    const isCut = Math.max(start, lifetime?.from ?? 0) < own.from || own.to < Math.min(end, lifetime?.to ?? 0);
    const isPart = Boolean(span.isChosen) && isCut;
    return { ...own, name: isPart ? `Part of ${name} (${spelled(own, " to ")})` : name, tick, isPart };
  });
  return { unit: unit.name, columns };
}

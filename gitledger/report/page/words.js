// Numbers and times, as people read them.

import { median } from "./counts.js";
import { el } from "./dom.js";

export const DAY = 86400;

const NUMBERS = new Intl.NumberFormat("en");
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
/** @type {[name: string, seconds: number][]} */
const LENGTHS = [
  ["year", 365.25 * DAY],
  ["day", DAY],
  ["hour", 3600],
  ["minute", 60],
];

/** @param {number} value */
export function number(value) {
  return NUMBERS.format(value);
}

/** @param {number} count @param {string} singular */
export function noun(count, singular) {
  return count === 1
    ? singular
    : singular.replace(/y$/, (end) => (singular === "day" ? end : "ie")).replace(/x$/, "xe") + "s";
}

/** Such as "1 fix" or "1,200 entities". @param {number} count @param {string} singular */
export function counted(count, singular) {
  return `${number(count)} ${noun(count, singular)}`;
}

/** @param {number} share */
export function percent(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** In whole units that have passed. @param {number} seconds */
export function duration(seconds) {
  const [name, length] = LENGTHS.find(([, length]) => seconds >= 2 * length) ?? ["minute", 60];
  return seconds < 60 ? "under a minute" : counted(Math.floor(seconds / length), name);
}

/** The median of some durations, or a dash if there are none. @param {number[]} seconds */
export function medianDuration(seconds) {
  const middle = median(seconds);
  return middle === null ? "–" : duration(middle);
}

/** The parts of a time, in UTC. @param {number} time */
export function calendar(time) {
  const date = new Date(1000 * time);
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth(),
    monthName: MONTHS[date.getUTCMonth()],
    day: date.getUTCDate(),
  };
}

/** Such as 2019-07-31. @param {number} time */
export function isoDay(time) {
  return new Date(1000 * time).toISOString().split("T")[0];
}

/** @param {number | null} time */
export function day(time) {
  return time === null ? "no date" : el("time", { datetime: isoDay(time), title: moment(time) }, isoDay(time));
}

/** @param {number | null} time */
export function moment(time) {
  return time === null
    ? "no date"
    : `${isoDay(time)} ${new Date(1000 * time).toISOString().split("T")[1].slice(0, 5)} UTC`;
}

// Charts over time. Each bar or cell is a button, whose figures show below on a tap, a hover or the arrow keys.

import { sum } from "./counts.js";
import { el, fill } from "./dom.js";
import { opened } from "./place.js";
import { number } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Axis } from "./periods.js" */

/** @typedef {{label: string, colour: string, values: number[]}} Series The colour is a class of the style sheet. */
/** @typedef {{button: HTMLButtonElement, text: string, links: () => Child}} Cell */

const SHADES = 5;

/**
 * Stacked bars.
 * @param {string} name
 * @param {Axis} axis
 * @param {Series[]} series From the bottom up.
 * @param {(place: number) => string} describe A column's figures.
 * @param {(place: number) => Child} links Where a column leads.
 * @param {boolean[]} unknownAt Which columns have no known value. They are hatched, so that they do not look like zero.
 */
export function barChart(name, axis, series, describe, links = () => null, unknownAt = []) {
  const highest = Math.max(1, ...axis.columns.map((_, place) => sum(series.map(({ values }) => values[place]))));
  const step = roundStep(highest / 4);
  const top = Math.ceil(highest / step) * step;
  const levels = Array.from({ length: top / step + 1 }, (_, count) => count * step);
  const cells = axis.columns.map((column, place) => {
    const parts = series.map(
      ({ colour, values }) =>
        values[place] > 0 && el("i", { class: colour, style: `height:${(100 * values[place]) / top}%` }),
    );
    return {
      button: el("button", { class: unknownAt[place] ? "hatched" : column.isPart && "partial" }, parts),
      text: `${column.name}: ${describe(place)}`,
      links: () => links(place),
    };
  });
  const grid = levels.map((level) =>
    el("span", { style: `bottom:${(100 * level) / top}%` }, el("span", {}, number(level))),
  );
  const plot = el("div", { class: "plot" }, el("div", { class: "levels", "aria-hidden": "true" }, grid), row(cells));
  const legend = series.length > 1 && key(series.map(({ label, colour }) => [colour, label]));
  const margin = `--margin:${number(top).length + 1}ch`;
  return figure(name, [legend, el("div", { class: "bars", style: margin }, plot, ticks(axis))], cells, cells.length);
}

/**
 * A row of shaded cells for each lane, all on one scale.
 * @param {string} name
 * @param {Axis} axis
 * @param {{label: Child, total: number, values: number[]}[]} lanes
 * @param {(lane: number, place: number) => string} describe
 * @param {(lane: number, place: number) => Child} links
 */
export function laneChart(name, axis, lanes, describe, links) {
  const highest = Math.max(1, ...lanes.flatMap((lane) => lane.values));
  // Each shade holds more than the one before, or one busy stretch would leave all others pale.
  const bounds = [
    ...new Set(Array.from({ length: SHADES }, (_, shade) => Math.ceil(highest * ((shade + 1) / SHADES) ** 2))),
  ];
  const colour = (/** @type {number} */ bound) => `shade-${SHADES - bounds.length + bound + 1}`;
  const cells = lanes.map(({ values }, lane) =>
    values.map((value, place) => ({
      button: el("button", { class: value > 0 && colour(bounds.findIndex((bound) => value <= bound)) }),
      text: `${axis.columns[place].name}: ${describe(lane, place)}`,
      links: () => links(lane, place),
    })),
  );
  const legend = key(
    bounds.map((bound, place) => {
      const least = (bounds[place - 1] ?? 0) + 1;
      return [colour(place), least === bound ? number(bound) : `${number(least)}–${number(bound)}`];
    }),
  );
  const rows = lanes.map(({ label, total }, lane) =>
    el("div", { class: "lane" }, el("span", {}, label), row(cells[lane]), el("span", {}, number(total))),
  );
  const chart = el("div", { class: "lanes" }, rows, ticks(axis));
  return figure(name, [legend, chart], cells.flat(), axis.columns.length);
}

/** The least of 1, 2, 5, 10, 20 and so on that is not below a number. @param {number} least */
function roundStep(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @param {Cell[]} cells */
function row(cells) {
  return el(
    "div",
    { class: "cells" },
    cells.map((cell) => cell.button),
  );
}

/** @param {[colour: string, label: string][]} items */
function key(items) {
  return el(
    "p",
    { class: "legend" },
    items.map(([colour, label]) => el("span", {}, el("i", { class: colour }), label)),
  );
}

/**
 * A year is written once, below the first tick that has it. A narrow chart shows only the major ticks.
 * @param {Axis} axis
 */
function ticks({ columns }) {
  const marks = columns.flatMap(({ tick }, place) => (tick ? { tick, place } : []));
  const stride = Math.ceil(marks.length / 5);
  const years = { all: "", major: "" };
  return el(
    "div",
    { class: "ticks", "aria-hidden": "true" },
    marks.map(({ tick, place }, count) => {
      const [, date, year] = /^(.*?) ?(\d+)$/.exec(tick) ?? [];
      const isMajor = count % stride === 0;
      const isNew = { all: year !== years.all, major: isMajor && year !== years.major };
      Object.assign(years, { all: year }, isMajor && { major: year });
      const below = date && (isNew.all || isNew.major) && el("span", { class: isNew.all ? null : "narrow-only" }, year);
      const style = `left:${(100 * (place + 0.5)) / columns.length}%`;
      return el("span", { style, class: isMajor ? null : "minor" }, date || year, below);
    }),
  );
}

/**
 * Let one cell be picked. The chart is one stop for Tab, and the steps beside the figures serve a finger.
 * @param {string} name
 * @param {Child} chart
 * @param {Cell[]} cells
 * @param {number} width The cells in a row.
 */
function figure(name, chart, cells, width) {
  const readout = el("p", { "aria-live": "polite" });
  // Only the picked cell has links. Those of a cell under the mouse would change on the way to them.
  const read = (/** @type {number} */ place) =>
    fill(readout, [el("span", {}, cells[place].text), " ", place === picked && cells[place].links()]);
  /** The picked cell's neighbour in its row, or itself at the row's end. @param {number} by */
  const beside = (by) => (Math.floor((picked + by) / width) === Math.floor(picked / width) ? picked + by : picked);
  let picked = Math.min(opened()[name] ?? width - 1, cells.length - 1);
  function pick(/** @type {number} */ place) {
    if (!cells[place]) return;
    for (const [each, isPicked] of /** @type {const} */ ([
      [picked, false],
      [place, true],
    ])) {
      cells[each].button.tabIndex = isPicked ? 0 : -1;
      cells[each].button.toggleAttribute("data-picked", isPicked);
    }
    read((picked = opened()[name] = place));
  }
  function keydown(/** @type {KeyboardEvent} */ event) {
    const column = picked % width;
    /** @type {Record<string, number>} */
    const targets = {
      ArrowLeft: beside(-1),
      ArrowRight: beside(1),
      ArrowUp: picked - width,
      ArrowDown: picked + width,
      Home: picked - column,
      End: picked - column + width - 1,
    };
    if (!(event.key in targets) || event.altKey || event.metaKey) return;
    event.preventDefault();
    cells[targets[event.key]]?.button.focus();
  }
  cells.forEach(({ button, text }, place) => {
    Object.assign(button, { type: "button", tabIndex: -1, ariaLabel: text, onkeydown: keydown });
    button.onfocus = button.onclick = () => pick(place);
    button.onpointerenter = (event) => event.pointerType === "mouse" && read(place);
  });
  pick(picked);
  const step = (/** @type {number} */ by, /** @type {string} */ label, /** @type {string} */ sign) =>
    el("button", { type: "button", tabindex: -1, "aria-label": label, click: () => pick(beside(by)) }, sign);
  const pointerleave = (/** @type {PointerEvent} */ event) => event.pointerType === "mouse" && read(picked);
  return el(
    "figure",
    { "aria-label": name, role: "group", "data-part": name },
    el("div", { pointerleave }, chart),
    el("figcaption", {}, step(-1, "Earlier", "‹"), step(1, "Later", "›"), readout),
  );
}

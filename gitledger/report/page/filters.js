// Controls whose values are part of the address.

import { address } from "./address.js";
import { el, fill } from "./dom.js";
import { lifetime, periodOf, PERIODS, spelled } from "./periods.js";
import { refine } from "./place.js";
import { calendar } from "./words.js";

/** @import { Route } from "./address.js" */
/** @import { Child } from "./dom.js" */

/** @typedef {[value: string, label: string]} Option */

/**
 * Draw some controls and the results that they filter. A change draws only the results again, so the focus stays.
 * @param {Route} route
 * @param {Child} controls
 * @param {() => Child} draw
 */
export function filtered(route, controls, draw) {
  const results = el("div", { class: "results" }, draw());
  function input(/** @type {{target: HTMLInputElement}} */ { target }) {
    const namesakes = /** @type {HTMLInputElement[]} */ ([...(target.form?.elements ?? [])]).filter(
      ({ name }) => name === target.name,
    );
    const ticked = namesakes.filter((each) => each.checked).map((each) => each.value);
    const value = (route.filters[target.name] = target.type === "checkbox" ? ticked.join(",") : target.value);
    // A period has switches and a menu of years.
    for (const other of namesakes.filter((each) => each !== target)) {
      if (other.type === "radio") other.checked = other.value === value;
      else if (other.type === "select-one") other.value = "";
    }
    refine(route, results);
    fill(results, draw());
  }
  const submit = (/** @type {Event} */ event) => event.preventDefault();
  return [el("form", { class: "filters", input, submit }, controls), results];
}

/** @param {Route} route @param {string} label */
export function searchBox(route, label) {
  const value = route.filters.q;
  return el("input", {
    type: "search",
    name: "q",
    value,
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
  });
}

/**
 * Add a value to some options if they lack it, as they may when it comes from a typed address.
 * @param {Option[]} options
 * @param {string} value
 */
function including(options, value, label = value) {
  return options.some(([offered]) => offered === value) ? options : [...options, [value, label]];
}

/** @param {Route} route @param {string} name @param {string} label @param {Option[]} options The first is empty. */
export function menu(route, name, label, options) {
  const chosen = route.filters[name] ?? "";
  const choices = including(options, chosen).map(([value, text]) =>
    el("option", { value, selected: value === chosen }, text),
  );
  return choices.length > 1 && el("select", { name, "aria-label": label }, choices);
}

/**
 * @param {Route} route
 * @param {string} name
 * @param {string} label
 * @param {Option[]} options The first is empty.
 * @param {string | null} unlisted The label of a value that is not on offer. Null if another control shows it.
 */
export function switches(route, name, label, options, unlisted = route.filters[name] ?? "") {
  const chosen = route.filters[name] ?? "";
  const choices = (unlisted === null ? options : including(options, chosen, unlisted)).map(([value, text]) =>
    el("label", {}, el("input", { type: "radio", name, value, checked: value === chosen }), text),
  );
  return el("div", { class: "switches", role: "radiogroup", "aria-label": label }, choices);
}

/**
 * Any number of choices, which the address joins with commas.
 * @param {Route} route
 * @param {string} name
 * @param {string} label
 * @param {string[]} values
 */
export function checkboxes(route, name, label, values) {
  const chosen = choicesOf(route.filters[name], values);
  const unlisted = chosen.filter((choice) => !values.some((value) => value.toLowerCase() === choice));
  const boxes = [...values, ...unlisted].map((value) =>
    el(
      "label",
      {},
      el("input", { type: "checkbox", name, value, checked: chosen.includes(value.toLowerCase()) }),
      value,
    ),
  );
  return (
    (boxes.length > 1 || chosen.length > 0) &&
    el("div", { class: "toggles", role: "group", "aria-label": label }, el("span", { class: "note" }, label), boxes)
  );
}

/**
 * The choices in a filter, in lower case.
 * @param {string | null | undefined} text
 * @param {string[]} values Those on offer, which may hold commas.
 */
export function choicesOf(text, values = []) {
  const wanted = `,${text ?? ""},`.toLowerCase();
  const whole = values.map((value) => value.toLowerCase()).filter((value) => wanted.includes(`,${value},`));
  const rest = whole.reduce((left, value) => left.replace(`,${value},`, ","), wanted);
  return [...whole, ...rest.split(",").filter(Boolean)];
}

/** Offer the periods that are shorter than the history, and its years. @param {Route} route */
export function periodSwitches(route) {
  const period = route.filters.period ?? "";
  const span = periodOf(period);
  const isShorter = (/** @type {string} */ value) => (periodOf(value)?.from ?? 0) > (lifetime?.from ?? 0);
  const offered = PERIODS.filter(([value]) => value === period || isShorter(value));
  const [first, last] = lifetime ? [lifetime.from, lifetime.to - 1].map((time) => calendar(time).year) : [0, 0];
  const years = Array.from({ length: last > first ? last - first + 1 : 0 }, (_, back) => String(last - back));
  const options = ["", ...years].map((value) => el("option", { value, selected: value === period }, value || "Year"));
  const unlisted = span && !years.includes(period) ? spelled(span, " to ") : null;
  return [
    (span !== null || offered.length > 0) &&
      switches(route, "period", "Period", [["", "All time"], ...offered], unlisted),
    years.length > 0 && el("select", { name: "period", "aria-label": "Year" }, options),
  ];
}

/** A filter that a link has set, and the way to drop it. @param {Route} route @param {string} name */
export function chip(route, name) {
  const value = route.filters[name];
  const click = (/** @type {{currentTarget: HTMLAnchorElement}} */ { currentTarget }) =>
    (currentTarget.href = without());
  const without = () => address(route.view, route.name, { ...route.filters, [name]: null });
  const label = `Remove the filter ${name}: ${value}`;
  return value ? el("a", { class: "chip", href: without(), "aria-label": label, click }, `${name}: ${value} ×`) : null;
}

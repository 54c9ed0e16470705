// Controls whose values are part of the address.

import { address } from "./address.js";
import { el, fill } from "./dom.js";
import { lifetime, periodOf, PERIODS, spelled } from "./periods.js";
import { refine } from "./place.js";

/** @import { Route } from "./address.js" */
/** @import { Child } from "./dom.js" */

/** @typedef {[value: string, label: string]} Option */

/**
 * Some controls, and what they filter. Only that is drawn again, so typing goes on undisturbed.
 * @param {Route} route
 * @param {Child} controls
 * @param {() => Child} draw
 */
export function filtered(route, controls, draw) {
  const results = el("div", { class: "results" }, draw());
  function input(/** @type {{target: HTMLInputElement}} */ { target }) {
    route.filters[target.name] = target.value;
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

/** An address may hold a value that is not on offer. @param {Option[]} options @param {string} value */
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

/** @param {Route} route @param {string} name @param {string} label @param {Option[]} options The first is empty. */
export function switches(route, name, label, options, unlisted = route.filters[name] ?? "") {
  const chosen = route.filters[name] ?? "";
  const choices = including(options, chosen, unlisted).map(([value, text]) =>
    el("label", {}, el("input", { type: "radio", name, value, checked: value === chosen }), text),
  );
  return el("div", { class: "switches", role: "radiogroup", "aria-label": label }, choices);
}

/** Offer the periods that are shorter than the history. @param {Route} route */
export function periodSwitches(route) {
  const { period = "" } = route.filters;
  const span = periodOf(period);
  if (!span) route.filters.period = "";
  const isShorter = (/** @type {string} */ value) => (periodOf(value)?.from ?? 0) > (lifetime?.from ?? 0);
  const offered = PERIODS.filter(([value]) => value === period || isShorter(value));
  /** @type {Option[]} */
  const options = [["", "All time"], ...offered.map(([value, label]) => /** @type {Option} */ ([value, label]))];
  return (
    (span !== null || offered.length > 0) &&
    switches(route, "period", "Period", options, span ? spelled(span, " to ") : "")
  );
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

// Where the reader is in a view, kept for each entry of the browser's history so that Back returns there.

import { address, routeOf } from "./address.js";

/** @import { Route } from "./address.js" */

/**
 * @typedef {object} Place
 * @property {number} entry Tells the entries apart.
 * @property {number} scroll
 * @property {number} focus Which of the view's controls has it.
 * @property {Record<string, number>} opened By name: how many rows a list shows, or which bar of a chart is picked.
 */

/** @type {Map<number, Place>} */
const places = new Map();

/** @returns {Place} */
const fresh = () => ({ entry: Math.random(), scroll: 0, focus: -1, opened: {} });
const controls = () => [...document.querySelectorAll("main :is(a, button, input, select, summary)")];

let place = fresh();

export function opened() {
  return place.opened;
}

/**
 * Put changed filters into the address. The lists, folds and charts that they bear on start afresh.
 * @param {Route} route
 * @param {HTMLElement} results Each such part in it has its name as `data-part`.
 */
export function refine({ view, name, filters }, results) {
  for (const part of results.querySelectorAll("[data-part]")) delete place.opened[part.getAttribute("data-part") ?? ""];
  history.replaceState(place, "", address(view, name, filters));
}

/**
 * Have a view drawn now and whenever the address changes.
 * @param {(route: Route) => HTMLElement} draw Returns what to focus.
 */
export function follow(draw) {
  function note() {
    place.scroll = scrollY;
    place.focus = controls().findIndex((control) => control === document.activeElement);
    places.set(place.entry, place);
  }
  function arrive() {
    place = places.get(history.state?.entry) ?? history.state ?? fresh();
    history.replaceState(place, "");
    const start = draw(routeOf(location.hash));
    /** @type {HTMLElement} */ (controls()[place.focus] ?? start).focus({ preventScroll: true });
    scrollTo(0, place.scroll);
  }
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => (note(), arrive()));
  // Only the history's own copy outlasts a reload, or a visit to the forge.
  for (const leaving of ["click", "beforeunload"]) {
    addEventListener(leaving, () => (note(), history.replaceState(place, "")), { capture: true });
  }
  arrive();
}

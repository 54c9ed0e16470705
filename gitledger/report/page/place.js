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

/** What the reader has unfolded, extended or picked in this view, by the name of each part. */
export function opened() {
  return place.opened;
}

/**
 * Put changed filters into the address. The lists, folds and charts among the results return to how they first looked.
 * @param {Route} route
 * @param {HTMLElement} results Each list, fold and chart in it has its name as `data-part`.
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
  // The map above is lost on a reload or a visit to another site, so the place is also saved in the browser's history.
  for (const leaving of ["click", "beforeunload"]) {
    addEventListener(leaving, () => (note(), history.replaceState(place, "")), { capture: true });
  }
  arrive();
}

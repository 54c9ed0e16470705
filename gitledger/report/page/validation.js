// What to tell a reader whose address has a filter that the view cannot use.

import { entitiesCalled, fileNamed, filesBelow } from "./address.js";
import { el } from "./dom.js";
import { choicesOf } from "./filters.js";
import { entities, features, files, lastActive, releases } from "./model.js";
import { periodOf } from "./periods.js";
import { seriesOf } from "./views/releases.js";

/** @import { Route } from "./address.js" */

/**
 * A view's filters by name. One that takes only certain values has the list of those, and any other has null.
 * @typedef {Record<string, string[] | null>} KnownFilters
 */

/**
 * For each filter whose value names something: whether the report has that.
 * @type {Record<string, (name: string) => boolean>}
 */
const EXISTS = {
  feature: (name) => features.some((feature) => feature.name === name),
  person: (name) => lastActive.has(name),
  release: (name) => releases.some((release) => release.name === name),
  series: (name) => releases.some((release) => seriesOf(release) === name),
  file: (path) => Boolean(fileNamed(path)) || filesBelow(path).length > 0,
  area: (folder) => filesBelow(folder).length > 0,
  key: (key) => files.some((file) => file.goneKey === key) || entities.some((entity) => entity.key === key),
  entity: (id) => entitiesCalled(id).length > 0 || entities.some((entity) => entity.key === id),
  type: (name) => entities.some((entity) => entity.type === name),
  status(text) {
    const statuses = [...new Set(entities.flatMap(({ status }) => status?.toLowerCase() ?? []))];
    return choicesOf(text, statuses).every((choice) => statuses.includes(choice));
  },
};

/**
 * Drop from a route the filters that its view does not have or cannot read, and return an alert that names them. A
 * filter that names something which the report lacks stays, since no rows is then the right answer, but is named too.
 * @param {Route} route
 * @param {KnownFilters} known
 */
export function checkFilters({ filters }, known) {
  const given = Object.entries(filters).flatMap(([name, value]) => (value ? { name, value } : []));
  const has = (/** @type {string} */ name) => Object.hasOwn(known, name);
  const unusable = given.filter(({ name, value }) => !has(name) || !isReadable(name, value, known[name]));
  for (const { name } of unusable) delete filters[name];
  const names = Object.keys(known);
  const sentences = [
    unusable.length > 0 &&
      `Ignored: this view has no filter ${unusable.map(({ name, value }) => `“${name}=${value}”`).join(", ")}.`,
    unusable.some(({ name }) => !has(name)) && (names.length ? `Its filters are ${names.join(", ")}.` : "It has none."),
    ...unusable
      .filter(({ name }) => has(name))
      .map(({ name }) =>
        name === "period"
          ? "A period is like 7d, 1y, 2025 or 2025-01..2025-06."
          : `The values of ${name} are: ${known[name]?.join(", ")}.`,
      ),
    ...given
      .filter(({ name, value }) => filters[name] && EXISTS[name]?.(value) === false)
      .map(({ name, value }) => `This report has no ${name} “${value}”.`),
  ].filter(Boolean);
  return sentences.length > 0 && el("p", { class: "alert", role: "alert" }, sentences.join(" "));
}

/** @param {string} name @param {string} value @param {string[] | null} values */
function isReadable(name, value, values) {
  if (name === "period") return periodOf(value) !== null;
  // The board takes several states at once.
  return !values || (name === "state" ? choicesOf(value) : [value]).every((each) => values.includes(each));
}

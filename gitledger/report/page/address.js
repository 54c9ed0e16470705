// Addresses such as #entity/WORK-134 or #fixes?file=src/a.c, and the links that lead to them.

import { commitsOfFiles, groupBy } from "./counts.js";
import { el } from "./dom.js";
import { entities, files } from "./model.js";

/** @import { Child } from "./dom.js" */
/** @import { Commit, Entity, Feature, File, Release } from "./model.js" */

/** @typedef {Record<string, string | null | undefined>} Filters Those that are empty do not count. */
/** @typedef {{view: string, name: string, filters: Filters}} Route */

export const entitiesById = groupBy(entities, (entity) => entity.id);
export const filesByPath = groupBy(files, (file) => file.path);

/** @param {string} hash @returns {Route} */
export function routeOf(hash) {
  const [, view = "", name = "", query = ""] = /^#([^/?]*)\/?([^?]*)\??(.*)/s.exec(hash) ?? [];
  // Unlike decodeURIComponent, this takes a stray % as it stands.
  const decoded = new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? "";
  return { view: view || "overview", name: decoded, filters: Object.fromEntries(new URLSearchParams(query)) };
}

/** @param {string} view @param {string} name @param {Filters} filters */
export function address(view, name = "", filters = {}) {
  const encoded = (/** @type {string} */ text) => encodeURIComponent(text).replace(/%2F|%40/g, decodeURIComponent);
  const query = Object.entries(filters).flatMap(([key, value]) => (value ? `${encoded(key)}=${encoded(value)}` : []));
  return `#${view}${name && `/${encoded(name)}`}${query.length ? "?" : ""}${query.join("&")}`;
}

/** A link to a list. @param {string} view @param {Filters} filters @param {Child} text */
export function listLink(view, filters, text) {
  return el("a", { href: address(view, "", filters) }, text);
}

/**
 * A link out of the page. Any address that is not http(s) gives plain text.
 * @param {string | null | undefined} href
 * @param {Child} text
 */
export function externalLink(href, text) {
  if (!href || !/^https?:\/\//i.test(href)) return text;
  return el("a", { href, title: href, rel: "noreferrer", class: "external" }, text);
}

/** @param {Commit} commit @param {Child} [text] */
export function commitLink({ hash }, text) {
  if (hash === null) return text ?? "an old commit";
  return el("a", { href: address("commit", hash.slice(0, 12)), class: text ? null : "hash" }, text ?? hash.slice(0, 7));
}

/** Where several entities have one id, all but the first need their key. @param {Entity} entity @param {Child} text */
export function entityLink(entity, text = entity.id) {
  const key = entitiesById.get(entity.id)?.[0] === entity ? null : entity.key;
  return el("a", { href: address("entity", entity.id, { key }) }, text);
}

/** What tells a file from an earlier one with its path. @param {File} file */
export function fileKey(file) {
  return filesByPath.get(file.path)?.[0] === file ? null : file.goneKey;
}

/** @param {File} file @param {Filters} filters @param {Child} text */
export function fileLink(file, filters = {}, text = file.path) {
  const breakable =
    typeof text === "string" ? text.split(/(?<=\/)/).map((part, place) => [place > 0 && el("wbr"), part]) : text;
  return el("a", { href: address("file", file.path, { key: fileKey(file), ...filters }) }, breakable);
}

/** @param {Feature} feature @param {Filters} filters */
export function featureLink({ name }, filters = {}, text = name) {
  return el("a", { href: address("feature", name, filters) }, text);
}

/** @param {string} name Such as #12. The address drops the #, but keeps GitLab's !. @param {Child} [text] */
export function pullRequestLink(name, text = name) {
  return el("a", { href: address("pull", name.replace(/^#/, "")) }, text);
}

/** @param {Release} release */
export function releaseLink({ name }) {
  return el("a", { href: address("release", name) }, name);
}

/** @param {string | null} person @param {Filters} filters */
export function personLink(person, filters = {}) {
  return person === null ? "unknown" : el("a", { href: address("person", person, filters) }, el("bdi", {}, person));
}

/** @param {string} folder @param {Filters} filters @param {Child} text */
export function folderLink(folder, filters = {}, text = `${folder}/`) {
  return el("a", { href: address("file", `${folder}/`, filters) }, text);
}

/** The file with a path, or else one that once had it. @param {string} path @param {string | null} [key] */
export function fileNamed(path, key) {
  const here = filesByPath.get(path) ?? files.filter((file) => file.formerPaths.includes(path));
  return here.find((file) => !key || file.goneKey === key);
}

/** HEAD's files in a folder, or else those that were last there. The root is a dot. @param {string} folder */
export function filesBelow(folder) {
  const start = `${folder.replace(/\/+$/, "")}/`.replace(/^\.\//, "");
  const below = files.filter((file) => file.path.startsWith(start));
  return below.some((file) => !file.goneKey) ? below.filter((file) => !file.goneKey) : below;
}

/** The commits to a file or a folder, bots' aside. @param {string} path @param {string | null} [key] */
export function commitsTo(path, key) {
  return fileNamed(path, key)?.commits ?? commitsOfFiles(filesBelow(path));
}

/** Case and leading zeros do not matter in an id. @param {string} id */
export function normalId(id) {
  return id.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, "");
}

const entitiesByNormalId = groupBy(entities, ({ id }) => normalId(id));
const formerHolders = groupBy(
  entities.flatMap((entity) => [...new Set(entity.former_ids.map(normalId))].map((id) => ({ id, entity }))),
  ({ id }) => id,
);

/** The entities that have an id now, or if none has, those that once had it. @param {string} id */
export function entitiesCalled(id) {
  const holders = entitiesById.get(id) ?? entitiesByNormalId.get(normalId(id));
  return holders ?? formerHolders.get(normalId(id))?.map(({ entity }) => entity) ?? [];
}

/** An id, as a link if an entity has or had it. @param {string} id */
export function idLink(id) {
  const [entity] = entitiesCalled(id);
  return entity ? entityLink(entity, id) : id;
}

// The tables as objects that point to each other. Every list of commits has the newest first.

import { data, rows } from "./data.js";

/** @import { BugRow, EntityRow, EventRow, FixRow, PullRequestRow, StatePeriodRow } from "./data.js" */

/**
 * @typedef {object} Commit
 * @property {number} rank A child's is higher than its parents'.
 * @property {string | null} hash
 * @property {string | null} subject
 * @property {number | null} time
 * @property {string | null} person
 * @property {Feature | null} feature
 * @property {boolean} isOnHead
 * @property {boolean} isMerge
 * @property {boolean} isRoutine
 * @property {Release[]} releases
 * @property {File[]} files
 * @property {Entity[]} entities Those that it works on.
 * @property {number} survivingLines Its lines at HEAD.
 * @property {boolean} hasBody Whether its message has a body. The page may have had no room for it.
 * @property {string} [body]
 * @property {boolean} [isBodyCut]
 * @property {string[]} [pullRequests] The names of those that it belongs to, such as #12.
 * @property {string} [whyUnreleased]
 * @property {FixRow} [fix]
 * @property {BugRow} [bug]
 * @property {{commit: Commit, confidence: number, isNamed: boolean}} [suspect]
 *
 * @typedef {{name: string, commits: Commit[]}} Feature
 * @typedef {{commit: Commit | null, lines: number}} Written Lines at HEAD, and who wrote them if that is known.
 *
 * @typedef {object} File
 * @property {string} path
 * @property {string | null} role
 * @property {string | null} goneKey
 * @property {string[]} formerPaths
 * @property {Commit[]} commits Those that are not by bots, as the view `hotspots` counts them.
 * @property {Commit[]} botCommits
 * @property {Written[]} blame
 *
 * @typedef {object} Release
 * @property {string} name
 * @property {string} series
 * @property {number} commit
 * @property {number | null} time
 * @property {string | null} previous
 * @property {boolean} is_prerelease
 * @property {number[]} commits
 * @property {{folder: string | null, entries: number[]}} [notes]
 *
 * @typedef {{relation: string, id: string, entity: Entity | null}} Link
 *
 * @typedef {object} EntityExtras
 * @property {string} stage Its column on the board: its state, or "archived", "deleted" or "unknown".
 * @property {EventRow[]} events
 * @property {Link[]} links
 * @property {StatePeriodRow[]} statePeriods
 * @property {string} [summary]
 * @typedef {EntityRow & EntityExtras} Entity
 *
 * @typedef {Omit<PullRequestRow, "commit" | "person"> & {commit: Commit, person: string | null, lines: number | null}}
 *   PullRequest Its lines are those that it adds and deletes.
 */

/** @type {Feature[]} */
export const features = data.features.name.map((name) => ({ name, commits: [] }));

/** @type {Release[]} */
export const releases = rows(data.releases);

/** In the order of the table, so that its numbers find them. @type {Commit[]} */
export const commitAt = rows(data.commits).map((row, rank) => ({
  rank,
  hash: row.hash,
  subject: row.subject,
  time: row.time,
  person: row.person === null ? null : data.people.name[row.person],
  feature: row.feature === null ? null : features[row.feature],
  isOnHead: row.on_head === 1,
  isMerge: row.is_merge === 1,
  isRoutine: row.is_routine === 1,
  hasBody: row.has_body === 1,
  releases: row.releases.map((number) => releases[number]),
  files: [],
  entities: [],
  survivingLines: 0,
}));

export const allCommits = commitAt.toReversed();
export const headCommits = allCommits.filter((commit) => commit.isOnHead);

/** @param {number[]} ranks In rising order. */
export function commitsAt(ranks) {
  return ranks.map((rank) => commitAt[rank]).reverse();
}

/** @type {File[]} */
export const files = rows(data.files).map((row) => {
  const commits = commitsAt(row.commits);
  return {
    path: row.path,
    role: row.role,
    goneKey: row.gone_key,
    formerPaths: row.former_paths,
    commits: commits.filter((commit) => !commit.isRoutine),
    botCommits: commits.filter((commit) => commit.isRoutine),
    blame: [],
  };
});

/** @type {Entity[]} */
export const entities = rows(data.entities).map((row) => ({
  ...row,
  stage: row.is_deleted ? "deleted" : row.is_archived ? "archived" : (row.state ?? "unknown"),
  events: [],
  links: [],
  statePeriods: [],
}));

/** The latest to land comes first. @type {PullRequest[]} */
export const pullRequests = rows(data.pull_requests).map((row) => {
  const commit = commitAt[row.commit];
  return {
    ...row,
    commit,
    title: row.title_length === null ? row.title : [...(commit.subject ?? "")].slice(0, row.title_length).join(""),
    person: row.person === null ? null : data.people.name[row.person],
    lines: row.additions === null || row.deletions === null ? null : row.additions + row.deletions,
  };
});

export const events = rows(data.events);
export const entries = rows(data.entries);
export const hasLines = data.blame !== null;
/** When each person last wrote or co-wrote a commit. */
export const lastActive = new Map(rows(data.people).map(({ name, last_active }) => [name, last_active]));
/** The further names under which each person has committed. */
export const otherNames = new Map(rows(data.people).map(({ name, other_names }) => [name, other_names]));

for (const commit of allCommits) commit.feature?.commits.push(commit);
for (const file of files) for (const commit of [...file.commits, ...file.botCommits]) commit.files.push(file);
for (const entity of entities) {
  for (const rank of entity.built_by) commitAt[rank].entities.push(entity);
}
for (const fix of rows(data.fixes)) commitAt[fix.commit].fix = fix;
for (const { commit, body, is_cut } of rows(data.bodies)) {
  Object.assign(commitAt[commit], { body, isBodyCut: is_cut === 1 });
}
for (const { name, commits } of rows(data.pull_request_members)) {
  for (const rank of commits) (commitAt[rank].pullRequests ??= []).push(name);
}
for (const period of rows(data.state_periods)) entities[period.entity].statePeriods.push(period);
for (const bug of rows(data.bugs)) commitAt[bug.fix].bug = bug;
for (const { entity, text } of rows(data.summaries)) entities[entity].summary = text;
for (const { reason, commits } of rows(data.unreleased)) {
  for (const rank of commits) commitAt[rank].whyUnreleased = reason;
}
for (const { fix, commit, confidence, is_named } of rows(data.suspects)) {
  commitAt[fix].suspect = { commit: commitAt[commit], confidence, isNamed: is_named };
}
for (const { file, commits, lines } of rows(data.blame)) {
  files[file].blame = commits.map((rank, place) => ({
    commit: rank === null ? null : commitAt[rank],
    lines: lines[place],
  }));
  for (const written of files[file].blame) if (written.commit) written.commit.survivingLines += written.lines;
}
for (const [place, notes] of rows(data.notes).entries()) releases[place].notes = notes;
for (const event of events) entities[event.entity].events.push(event);
for (const link of rows(data.links)) {
  const [source, target] = [entities[link.entity], link.target === null ? null : entities[link.target]];
  addLink(source, { relation: link.outward, id: link.target_id, entity: target });
  if (target) addLink(target, { relation: link.inward, id: source.id, entity: source });
}

/** Both sides may declare one link. @param {Entity} entity @param {Link} link */
function addLink(entity, link) {
  const isKnown = entity.links.some((other) => other.relation === link.relation && other.id === link.id);
  if (!isKnown) entity.links.push(link);
}

/** The commits that a release brings. @param {Release} release */
export function commitsOfRelease(release) {
  return commitsAt(release.commits);
}

/** The commits that built an entity or its parts. @param {Entity} entity */
export function commitsThatBuilt({ built_by, parts_built_by }) {
  return commitsAt([...built_by, ...parts_built_by].sort((a, b) => a - b));
}

// The data as `gitledger report` wrote it. Each table is a list for each column, and a number that stands for a
// commit, person, feature, file, release, entity or text is that row's place in its table.
// Times are seconds since 1970. If history has no entity, the tables about entities have no columns.

/** @template Row @typedef {{[Column in keyof Row]: Row[Column][]}} Table */

/**
 * @typedef {object} CommitRow One for each commit on any ref, parents first.
 * @property {string | null} hash Short in a large history. Null, as is the subject, if it is too old to be named.
 * @property {string | null} subject
 * @property {number | null} time The author date.
 * @property {number | null} person
 * @property {number | null} feature
 * @property {0 | 1} on_head
 * @property {0 | 1} is_merge
 * @property {0 | 1} is_routine By a bot that is no coding agent.
 * @property {0 | 1} has_body Whether its message goes on after the subject, be there room for that or not.
 * @property {number[]} releases The first of each release line that has it or a copy, by series and then by version.
 *
 * @typedef {object} FileRow One for each file that HEAD's history has had.
 * @property {string} path
 * @property {string | null} role
 * @property {string | null} gone_key Its `file_key`, if HEAD does not have it.
 * @property {string[]} former_paths
 * @property {number[]} commits
 *
 * @typedef {object} ReleaseRow Newest first.
 * @property {string} name
 * @property {string} series
 * @property {number} commit
 * @property {number | null} time
 * @property {string | null} previous
 * @property {boolean} is_prerelease
 * @property {number[]} commits Those that it brings.
 *
 * @typedef {object} EntryRow A line of release notes.
 * @property {string} section
 * @property {string | null} feature
 * @property {string} title
 * @property {string | null} pull_request
 * @property {number[]} commits
 * @property {[name: string, address: string | null][]} issues
 * @property {string[]} tasks
 * @property {number[]} authors
 * @property {string | null} shipped_in The release of an older line that shipped it first.
 * @property {string[]} advisories
 * @property {string | null} raised_minimum What the change now asks of users, such as `node >=22`.
 * @property {0 | 1} is_in_doubt Whether it is listed as a fix on weak evidence.
 * @property {0 | 1} holds_a_fix Whether one of its commits is a fix.
 *
 * @typedef {object} PullRequestRow A row of the view `pull_requests`. The latest to land comes first.
 * @property {string} name Such as #12, or !12 on GitLab.
 * @property {string | null} title Null if it is not known, or if `title_length` gives it.
 * @property {number | null} title_length If the title is the start of its commit's subject, how long that start is.
 * @property {number} commit Its merge, or else its last commit.
 * @property {number | null} person
 * @property {number | null} time When it landed.
 * @property {number | null} lead_seconds From its first commit to its landing. Only a merge tells that.
 * @property {number | null} commit_count This and the other counts are null where git cannot tell them.
 * @property {number | null} file_count
 * @property {number | null} additions
 * @property {number | null} deletions
 * @property {number | null} fix_count
 *
 * @typedef {object} StatePeriodRow A row of the view `state_periods`. Each entity's earliest comes first.
 * @property {number} entity
 * @property {string} state
 * @property {number} commit The commit that brought the entity into the state.
 * @property {number | null} time When that was.
 * @property {number | null} seconds How long it stayed. Null while it is still in the state.
 *
 * @typedef {object} EntityRow One for each entity that HEAD's history has had.
 * @property {string} key
 * @property {string} id
 * @property {string[]} former_ids
 * @property {string} type
 * @property {string | null} title
 * @property {string | null} status
 * @property {string | null} state
 * @property {string} path
 * @property {[field: string, value: string | null][]} attributes
 * @property {string | null} resolution
 * @property {boolean} is_archived
 * @property {boolean} is_deleted
 * @property {number | null} since When it got its status. Without one, when it got its state, or else was created.
 * @property {number | null} started_at When it first became active.
 * @property {number | null} done_at When it last became done, if it is done now.
 * @property {[text: number, isChecked: boolean][]} criteria
 * @property {string[]} waits_for The ids of its dependencies that are not over.
 * @property {boolean} is_unblocked Whether it is blocked, although all its dependencies are over.
 * @property {number | null} blocked_in The commit that blocked it.
 * @property {number} part_count
 * @property {number} done_part_count
 * @property {number[]} parts
 * @property {number[]} built_by
 * @property {number[]} parts_built_by The further commits that built its parts.
 * @property {number[]} named_by The commits that only mention it.
 * @property {number[]} releases For each series that it changes, the first that has all that built it.
 * @property {number} event_count
 *
 * @typedef {object} EventRow The newest commit's come first.
 * @property {number} entity
 * @property {number} commit
 * @property {string} kind
 * @property {string | null} path Where it was moved to.
 * @property {boolean} archives Whether that is into an archive.
 * @property {[field: string, from: string | null, to: string | null][]} attributes
 * @property {[text: number, action: string][]} criteria
 *
 * @typedef {object} FixRow
 * @property {number} commit
 * @property {number} key Copies have the same.
 * @property {number} confidence
 * @property {string} reason
 * @property {0 | 1} is_security
 * @property {string[]} advisories
 *
 * @typedef {[series: string, versions: string, first: string, last: string, fixedIn: string | null]} Range
 * @typedef {[isLikely: boolean, commit: number, evidence: string, line: string | null]} Beginning Where a range
 *   of affected versions begins, and the evidence for that.
 * @typedef {{fix: number, possible: Range[], likely: Range[], beginnings: Beginning[], summary: string}} BugRow
 * @typedef {{fix: number, commit: number, confidence: number, is_named: boolean}} SuspectRow A fix's best suspect.
 * @typedef {{entity: number, target: number | null, target_id: string, outward: string, inward: string}} LinkRow
 *
 * @typedef {object} Data
 * @property {string} name
 * @property {number} written_at
 * @property {number | null} head
 * @property {boolean} is_shallow
 * @property {{commit: string, pull_request: string, file: string} | null} forge How its addresses begin.
 * @property {Table<CommitRow>} commits
 * @property {Table<{name: string, other_names: string[], last_active: number | null}>} people
 * @property {Table<{name: string}>} features
 * @property {Table<FixRow>} fixes
 * @property {Table<FileRow>} files
 * @property {Table<{kind: string, path: string | null, detail: string, commit: number}>} problems
 * @property {Table<{file: number, commits: (number | null)[], lines: number[]}> | null} blame Null without `lines`.
 * @property {Table<SuspectRow> | null} suspects Null without `lines`.
 * @property {Table<{commit: number, body: string, is_cut: 0 | 1}>} bodies As many as there is room for.
 * @property {Table<PullRequestRow>} pull_requests
 * @property {Table<{name: string, commits: number[]}>} pull_request_members The commits of each number.
 * @property {Table<ReleaseRow>} releases
 * @property {Table<{reason: string, commits: number[]}>} unreleased
 * @property {Table<BugRow> | null} bugs Of so many fixes, each for all its copies.
 * @property {Table<{folder: string | null, entries: number[]}>} notes Of the first so many releases.
 * @property {Table<EntryRow>} entries
 * @property {Table<EntityRow>} entities
 * @property {Table<{entity: number, text: string}> | null} summaries Null if the repository was not at hand.
 * @property {Table<{text: string}>} texts Of criteria.
 * @property {Table<EventRow>} events
 * @property {Table<LinkRow>} links
 * @property {Table<{entity: number, status: string, seconds: number}>} stays The stays in a status that have ended.
 * @property {Table<StatePeriodRow>} state_periods
 * @property {Table<{type: string, stage: string, time: number, step: number}>} flow By how many a stage grew on a day.
 */

const holder = /** @type {HTMLScriptElement} */ (document.getElementById("data"));

/** @type {Data} */
export const data = JSON.parse(holder.type === "application/gzip" ? await unpacked(holder.text) : holder.text);

// To save room, these lists hold the difference from each number to the next.
const withCommitLists = [data.files, data.releases, data.unreleased, data.pull_request_members];
for (const list of [data.commits.time, data.pull_requests.time, ...withCommitLists.flatMap((table) => table.commits)]) {
  let total = 0;
  list.forEach((difference, place) => difference !== null && (list[place] = total += difference));
}

/** @param {string} base64 */
function unpacked(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/**
 * @template Row
 * @param {Table<Row> | null} table
 * @returns {Row[]}
 */
export function rows(table) {
  /** @type {[string, unknown[]][]} */
  const columns = Object.entries(table ?? {});
  return (columns[0]?.[1] ?? []).map((_, place) => {
    /** @type {Record<string, unknown>} */
    const row = {};
    for (const [name, values] of columns) row[name] = values[place];
    return /** @type {Row} */ (row);
  });
}

"""The tools. An agent reads each one's docstring and fields, which have the names of its command's options."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, Field, field_validator, model_validator

from gitledger.errors import QueryError
from gitledger.mcp.sandbox import require_plain_query
from gitledger.session import Session
from gitledger.topics.entities.board_text import write_board
from gitledger.topics.entities.timeline_text import write_history
from gitledger.topics.events.text import write_events
from gitledger.topics.features.text import write_feature_commits, write_features
from gitledger.topics.fixes.questions import FixFilters
from gitledger.topics.fixes.text import write_fixes
from gitledger.topics.notes.text import write_notes
from gitledger.topics.review.text import write_review
from gitledger.topics.search.text import write_search
from gitledger.topics.show.text import write_explanation
from gitledger.topics.source import write_schema
from gitledger.topics.window import Window, parse_time

TOOLS: dict[str, type["Tool"]] = {}
"""Each class below that defines `answer`, by the name that agents call: `SqlTool` is `sql`."""

_MAX_INTEGER = 10**9
Types = Annotated[str | None, Field(description="Only entities of these types, such as `task` or `task,bug`.")]
Author = Annotated[str | None, Field(description="Only authors whose name or address has this text, in any case.")]
Newest = Annotated[int | None, Field(ge=0, le=_MAX_INTEGER, description="Only the newest so many.")]
Shape = Annotated[
    Literal["text", "jsonl"],
    Field(description="`text` is brief. `jsonl` has a JSON object on each line, with all fields and full hashes."),
]


class Tool(BaseModel, extra="forbid", use_attribute_docstrings=True):
    """A call's arguments. Unknown ones are refused, because a misspelt filter would seem to have been applied."""

    narrowing: ClassVar[str]
    """The advice on how to ask for less, which an agent gets when a call exceeds a limit."""
    across_repositories: ClassVar[str] = ""
    """Added to the description in a workspace. It is empty unless the tool can answer for all repositories at once."""
    takes_repo: ClassVar[bool] = True
    """Whether the tool gets the argument `repo` in a workspace."""
    format: Shape = "text"

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "answer" in vars(cls):
            TOOLS[cls.__name__.removesuffix("Tool").lower()] = cls

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        """Take an optional argument that is empty or null as left out. Some clients fill in every one."""
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {
            name: value for name, value in arguments.items() if name not in optional or value not in (None, "", [""])
        }

    @field_validator("*")
    @classmethod
    def _refuse_nul(cls, value: Any) -> Any:
        if isinstance(value, str) and "\0" in value:
            raise ValueError("text must not hold a NUL character")
        return value

    @property
    def is_streamed(self) -> bool:
        """Whether the answer is worked out while it is printed, so that stopping early saves work."""
        return False

    @property
    def ends_in_a_patch(self) -> bool:
        """Whether the answer must end in a newline and a blank line, as a text patch and a binary one need."""
        return False

    @abstractmethod
    def answer(self, session: Session) -> None:
        """Ask the ledger, and hand what it says to the renderer."""


class _WindowTool(Tool):
    since: str | None = None
    """Authored since then: an age such as `12h`, `7d`, `2w`, `6m` or `1y`, or a date such as `2026-01-31`."""
    until: str | None = None
    """Authored no later than that, written like `since`. A date is the start of that day."""
    range: str | None = None
    """Git's `A..B`, such as `v1.0..HEAD`: the commits that B reaches and A does not."""

    @field_validator("since", "until")
    @classmethod
    def _check_time(cls, text: str) -> str:
        parse_time(text)
        return text

    def window(self, author: str | None = None) -> Window:
        since, until = (parse_time(text) if text else None for text in (self.since, self.until))
        return Window(since, self.range, author, until)


class SchemaTool(Tool):
    """List the views that `sql` can query, or one view's columns with their types and meanings. Call it before `sql`.

    The views cover commits, files, changed lines, fixes, releases, pull requests, people, blame, functions and plans.
    """

    narrowing = "Name one `view`."
    takes_repo = False
    view: str | None = None
    """Show this view's columns, such as `commits`. By default, list the views."""

    def answer(self, session: Session) -> None:
        with session.open(is_about_history=False) as source:
            write_schema(session.output, source, self.view)


class SqlTool(Tool):
    """Run one read-only DuckDB query on the git history, for what no other tool answers. `schema` has the views.

    For example: `select path, count(*) from file_changes join fixes using (hash) group by 1 order by 2 desc limit 10`.
    `hash` is a full commit id, `date` is the author date, and plural columns are lists. `commits` covers all branches:
    `where on_head` keeps to the current one. `commits_between('v1.0', 'HEAD')`, `entities_at('2026-01-31')` and
    `matching_commits('some words')` are table functions. The first query of blame, functions or diff_lines indexes
    those, which can take minutes. It cannot reach files, change anything, or keep anything for the next call.
    """

    narrowing = "Aggregate, add WHERE, page with ORDER BY, LIMIT and OFFSET, or shorten long text with left(text, 200)."
    across_repositories = (
        "This is a workspace of many repositories. The first column of every view is `repo`. Forks share hashes, so "
        "join `using (repo, hash)`. `commits_between` and `entities_at` are not there. The first query of a view "
        "writes it for each repository."
    )
    takes_repo = False
    query: str
    """A single SELECT, FROM, WITH, DESCRIBE or SUMMARIZE, in DuckDB's dialect."""
    format: Shape = "jsonl"

    @property
    def is_streamed(self) -> bool:
        return True

    def answer(self, session: Session) -> None:
        with session.open(query=self.query) as source:
            session.output.rows(source.stream(require_plain_query(source.database, self.query)))


class SearchTool(_WindowTool):
    """Find where a bug probably is, and whether it has happened before. Call it first, with the whole report.

    It ranks the files to look at, each with a reason, the similar commits and fixes, their tests, and matching tasks.
    With `string` instead, it lists the commits that added or removed an exact name or message, as `git log -S` does.
    With `regex`, it lists those whose changed lines match, with the lines, as `git log -G` does.
    """

    narrowing = "Give `limit`, `path`, `since`, `until` or `range`."
    text: str | None = None
    """Some words, or a whole issue with its traceback. An id, a hash or a "quoted phrase" comes first."""
    string: str | None = None
    """An exact string to follow through history, in place of `text`. The first call indexes all changed words."""
    regex: str | None = None
    """A POSIX extended regular expression, in place of `text`. The first call indexes all changed lines."""
    author: Author = None
    path: str | None = None
    """Only this file, folder or glob, followed through renames."""
    limit: int | None = Field(None, ge=0, le=_MAX_INTEGER)
    """At most this many in each list. By default 8, or with `string` or `regex`, all."""

    def answer(self, session: Session) -> None:
        if len(wanted := [each for each in (self.text, self.string, self.regex) if each]) != 1:
            raise QueryError("a search needs one of `text`, `string` and `regex`", "Give one of the three.")
        with session.open_ledger() as ledger:
            ask = ledger.search if self.text else ledger.search_string if self.string else ledger.search_regex
            found = ask(wanted[0], self.window(self.author), path=self.path, limit=self.limit)
            write_search(session.output, found)


class ShowTool(Tool):
    """Explain one commit, file, line, function, person, task, release or advisory, such as before changing it.

    A file or folder: its latest commits, fixes, people and owners, what changes with it, and the tasks behind it.
    `PATH:12` or `PATH:12-30`: why those lines are there, through moves and reformatting, and their earlier fixes.
    `v1.2:PATH:12` or `v1.2:PATH`: the same as it was in a release or commit, and what changed since. For tracebacks.
    A commit: its message, whether it is a fix and why, its files, pull request, first releases, copies and reverts.
    For a fix or an advisory, the versions that have the bug.
    An entity (a task, spec or decision in a planning file): its state, criteria, links and the code that built it.
    A function, person, feature, release or range: its commits, fixes and people or areas.
    """

    narrowing = "Lower `limit`, leave out `patch`, or show a smaller thing."
    thing: str
    """A hash or revision, a path, `PATH:LINE`, a function such as `Cart.total`, a person, an entity's id, a feature, a
    release tag, `A..B` or a CVE id. `KIND:NAME`, such as `feature:auth`, picks among commit, file, folder, lines,
    function, person, entity, feature, release, range and advisory."""
    limit: int = Field(8, ge=1, le=_MAX_INTEGER)
    """At most this many rows in each part."""
    patch: bool = False
    """Add a commit's diff."""

    @property
    def ends_in_a_patch(self) -> bool:
        return self.patch

    def answer(self, session: Session) -> None:
        with session.open_ledger() as ledger:
            write_explanation(session.output, ledger.show(self.thing, limit=self.limit, patch=self.patch))


class ReviewTool(Tool):
    """Check a change against history. Call it before every commit or pull request: it reads the uncommitted files too.

    It says whether the change takes back an earlier bug fix, which files usually change with these and are missing,
    which tests to run, which files are fragile, whom to ask, and which tasks it builds, with their open criteria.
    """

    narrowing = "Give a shorter range as `target`, or `staged`."
    target: str | None = None
    """A base such as `main`, for all work since the fork from it, or `A..B` for B's commits alone. By default, all
    that is not yet on the main branch, or on the maintenance branch that it follows."""
    staged: bool = False
    """Only what is staged."""

    def answer(self, session: Session) -> None:
        with session.open_ledger(is_about_history=False) as ledger:
            write_review(session.output, ledger, ledger.review(self.target, staged=self.staged))


class HistoryTool(_WindowTool):
    """Show how an entity's status, attributes and checkboxes changed, by whom and when, or the feed of all entities.

    An entity is a task, spec or decision in the repository's planning files. For a source file's history use `show`.
    """

    narrowing = "Name an `entity`, or give `limit`, `since`, `until`, `range`, `type`, `status` or `state`."
    entity: str | None = None
    """An id such as `TASK-12`, or the path of its file. By default, the feed of all, newest first."""
    author: Author = None
    limit: Newest = None
    type: Types = None
    status: str | None = None
    """Only events in which the status became this."""
    state: str | None = None
    """Only events in which the state became this, also by boxes or a folder: open, active, blocked, done or dropped."""
    all: bool = False
    """Fold nothing, and let the feed have edits of content and renames too."""

    def answer(self, session: Session) -> None:
        with session.open_ledger() as ledger:
            window = self.window(self.author)
            events = ledger.history(
                self.entity,
                window,
                type=self.type,
                status=self.status,
                state=self.state,
                limit=self.limit,
                everything=self.all,
            )
            write_history(session.output, ledger, self.entity, events, unfolded=self.all, limit=self.limit)


class BoardTool(Tool):
    """List the tasks, specs and decisions of the repository's planning files by state, now or at an earlier time.

    The states are open, active, blocked, done and dropped. Each entity has its id, its ticked boxes and its blockers.
    """

    narrowing = "Give `type` or `where`, such as state=active, or leave out `all`."
    at: str | None = None
    """As things stood then: an age such as `7d`, a date such as `2026-01-31`, or a revision. By default, HEAD."""
    type: Types = None
    where: list[Annotated[str, Field(pattern=r"^\s*[^=\s][^=]*=")]] = []
    """Conditions `FIELD=VALUE` on attributes or the state, such as `milestone=v1` or `state=active`. All must hold."""
    all: bool = False
    """Also list what is done, dropped or archived. `jsonl` always does."""
    milestone: str | None = None
    """Only the parts of this milestone, epic or spec, with its progress."""

    def answer(self, session: Session) -> None:
        where = {field.strip(): value.strip() for field, _, value in (each.partition("=") for each in self.where)}
        with session.open_ledger() as ledger:
            items = ledger.board(self.at, types=self.type or (), where=where, milestone=self.milestone)
            write_board(session.output, ledger, items, unfolded=self.all, heading=None if self.at else self.milestone)


class FixesTool(_WindowTool):
    """List the commits that are likely bug fixes, on all branches and newest first, each with a reason and confidence.

    Use it to learn what broke before in a file, what a range fixed, or what a branch still lacks.
    """

    narrowing = "Give `limit`, `since`, `until`, `range`, `path` or `confidence`."
    across_repositories = "It covers all repositories unless you name a `repo`. Do so with `range` or `missing_from`."
    author: Author = None
    limit: Newest = None
    path: str | None = None
    """Only fixes to this file, folder or glob, followed through renames."""
    confidence: float = Field(0, ge=0, le=1)
    """At least this confidence. 0.8 is high."""
    head: bool = False
    """Only fixes that HEAD reaches."""
    security: bool = False
    """Only security fixes. In `jsonl` each has its `advisories`, such as CVE ids."""
    missing_from: str | None = None
    """Only fixes with no copy, such as a cherry-pick, on this branch or tag. Each gains `applies`: whether the code
    that it mends is there. Those that apply come first."""
    patch: bool = False
    """Add each fix's patches, of the implementation and of the tests. They are long, so give a small `limit`."""
    all: bool = False
    """The widest net: also what only may be a fix, small changes with a test, and reverts. Most of those are none."""

    @property
    def is_streamed(self) -> bool:
        return self.patch

    def answer(self, session: Session) -> None:
        window = self.window(self.author)
        if session.workspace_path:
            filters = FixFilters(
                [self.path] if self.path else (),
                self.confidence,
                self.head,
                self.missing_from,
                self.limit,
                self.security,
                self.all,
            )
            with session.open_workspace() as many:
                across = many.fixes(window, filters)
                patched = many.patches(across) if self.patch else None
                write_fixes(session.output, [fix for _, fix in across], patched, [repo for repo, _ in across])
            return
        with session.open_ledger() as ledger:
            found = ledger.fixes(
                window,
                path=self.path,
                confidence=self.confidence,
                head_only=self.head,
                security=self.security,
                missing_from=self.missing_from,
                limit=self.limit,
                everything=self.all,
            )
            write_fixes(session.output, found, ledger.patches(found) if self.patch else None)


class EventsTool(Tool):
    """List what happened since you last looked: commits and fixes that landed, tasks that changed state, releases.

    It is oldest first, and begins when the ledger was made. Keep the last `event_id`, and give it as `after` next time.
    """

    narrowing = "Give `after`, `kind` or `limit`."
    after: int = Field(0, ge=0, le=_MAX_INTEGER)
    """Only events with a higher id."""
    kind: str | None = None
    """Only these kinds, with commas between: commit_added, commit_dropped, commit_landed, commit_left, fix_landed,
    state_changed, released, ref_moved or indexed."""
    limit: int | None = Field(None, ge=0, le=_MAX_INTEGER)
    """Only the first so many."""

    def answer(self, session: Session) -> None:
        with session.open_ledger() as ledger:
            write_events(session.output, ledger.events(self.after, kind=self.kind, limit=self.limit))


class NotesTool(Tool):
    """Write release notes in Markdown: security, breaking changes, features, fixes and contributors, with links."""

    narrowing = "Give a shorter range as `subject`, or leave out `all`."
    subject: str | None = None
    """A release such as `v1.2.0`, or a range `A..B`. By default, what each package has yet to release."""
    all: bool = False
    """Also list upkeep such as docs and tests, and among the unreleased, what an older line has shipped."""

    def answer(self, session: Session) -> None:
        with session.open_ledger() as ledger:
            write_notes(session.output, ledger, ledger.notes(self.subject), with_upkeep=self.all)


class FeaturesTool(_WindowTool):
    """List the features that the commits fall into, the busiest first, or one feature's commits.

    Use it to learn which parts a project has, or which of them a period or a range worked on.
    """

    narrowing = "Give `since`, `until`, `range` or `max_commits`."
    name: str | None = None
    """Show this feature's commits. By default, list the features."""
    max_commits: int = Field(0, ge=0, le=_MAX_INTEGER)
    """Only the last so many non-merge commits. 0 is all."""

    def answer(self, session: Session) -> None:
        with session.open_ledger() as ledger:
            if self.name is None:
                write_features(session.output, ledger.features(self.window(), max_commits=self.max_commits))
            else:
                commits = ledger.feature_commits(self.name, self.window(), max_commits=self.max_commits)
                write_feature_commits(session.output, commits)

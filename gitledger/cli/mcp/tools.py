"""The tools. An agent reads each one's docstring and fields, which have the names of its command's options."""

from abc import abstractmethod
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, Field, field_validator

from gitledger.cli.commands import board, fixes, history, notes, schema, show
from gitledger.cli.mcp.confinement import ConfinedOptions
from gitledger.cli.mcp.sandbox import require_plain_query
from gitledger.cli.options import Format, OutputOptions, WindowOptions
from gitledger.cli.workspaces import reading
from gitledger.questions.window import parse_time

_MOST = 10**9
Types = Annotated[str | None, Field(description="Only entities of these types, such as `task` or `task,bug`.")]
Shape = Annotated[
    Literal["text", "jsonl"],
    Field(description="`text` is brief. `jsonl` has a JSON object on each line, with all fields and full hashes."),
]


class Tool(BaseModel, extra="forbid", use_attribute_docstrings=True):
    """A call's arguments. One that is not known is refused, or a misspelt filter would seem to have been applied."""

    narrowing: ClassVar[str]
    """How to ask for less."""
    format: Shape = "text"

    @field_validator("*")
    @classmethod
    def _refuse_nul(cls, value: Any) -> Any:
        if isinstance(value, str) and "\0" in value:
            raise ValueError("text must not hold a NUL character")
        return value

    @property
    def output(self) -> OutputOptions:
        return OutputOptions(Format.TABLE if self.format == "text" else Format.JSONL)

    @property
    def is_streamed(self) -> bool:
        """Whether the answer is worked out while it is printed, so that stopping early saves work."""
        return False

    @abstractmethod
    def run(self, options: ConfinedOptions) -> None:
        """Print the answer."""


class _WindowTool(Tool):
    since: str | None = None
    """Authored since then: an age such as `12h`, `7d`, `2w`, `6m` or `1y`, or a date such as `2026-01-31`."""
    until: str | None = None
    """Authored no later than that, written like `since`. A date is the start of that day."""
    range: str | None = None
    """Git's `A..B`, such as `v1.0..HEAD`: the commits that B reaches and A does not."""
    author: str | None = None
    """Only authors whose name or address has this text, in any case."""
    limit: int | None = Field(None, ge=0, le=_MOST)
    """Only the newest so many."""

    @field_validator("since", "until")
    @classmethod
    def _check_time(cls, text: str | None) -> str | None:
        try:
            _moment(text)
        except ValueError:
            raise ValueError("give an age such as 12h, 7d, 2w, 6m or 1y, or a date such as 2026-01-31") from None
        return text

    @property
    def period(self) -> WindowOptions:
        return WindowOptions(_moment(self.since), _moment(self.until), self.range)


def _moment(text: str | None) -> datetime | None:
    return None if text is None else parse_time(text)


class Schema(Tool):
    """List the views that `sql` can query, or one view's columns with their types and meanings. Call it before `sql`.

    The views cover commits, changed files, fixes, features, releases, people, blame, functions and planning files.
    """

    narrowing = "Name one `view`."
    view: str | None = None
    """Show this view's columns, such as `commits`. By default, list the views."""

    def run(self, options: ConfinedOptions) -> None:
        with reading(options, options.source(), is_about_history=False) as database:
            schema.describe(database, self.output, self.view)


class Sql(Tool):
    """Run one read-only DuckDB query on the git history, for what no other tool answers. `schema` has the views.

    For example: `select path, count(*) from file_changes join fixes using (hash) group by 1 order by 2 desc limit 10`.
    `hash` is a full commit id, `date` is the author date, and plural columns are lists. `commits` covers all branches:
    `where on_head` keeps to the current one. `commits_between('v1.0', 'HEAD')` and `entities_at('2026-01-31')` are
    table functions. The first query of blame or of functions indexes those, which can take minutes.
    It cannot reach files, change anything, or keep anything for the next call.
    """

    narrowing = "Aggregate, add WHERE, page with ORDER BY, LIMIT and OFFSET, or shorten long text with left(text, 200)."
    query: str
    """A single SELECT, FROM, WITH, DESCRIBE or SUMMARIZE, in DuckDB's dialect."""
    format: Shape = "jsonl"

    @property
    def is_streamed(self) -> bool:
        return True

    def run(self, options: ConfinedOptions) -> None:
        with reading(options, options.source()) as database:
            self.output.write(database.ask(require_plain_query(database, self.query)))


class Show(Tool):
    """Explain one commit, file, folder, task, feature or release. Start here, such as before changing a file.

    A file or folder: its latest commits, fixes, people and owners, what changes with it, and the tasks behind it.
    A commit: whether it is a fix and why, its files, pull request, first release, copies and reverts.
    An entity (a task, spec or decision in a planning file): its state, criteria, links and the code that built it.
    A feature or release: its folders, people, commits and fixes.
    """

    narrowing = "Lower `limit`, or show a smaller thing."
    thing: str
    """A hash or revision, a path, an entity's id, a feature or a release tag. `KIND:NAME`, such as `feature:auth`,
    picks among commit, file, folder, entity, feature and release."""
    limit: int = Field(8, ge=1, le=_MOST)
    """At most this many rows in each part."""

    def run(self, options: ConfinedOptions) -> None:
        shape = show.ShowFormat.TEXT if self.format == "text" else show.ShowFormat.JSON
        show.show(options, self.thing, shape, self.limit)


class History(_WindowTool):
    """Show how an entity's status, attributes and checkboxes changed, by whom and when, or the feed of all entities.

    An entity is a task, spec or decision in the repository's planning files. For a source file's history use `show`.
    """

    narrowing = "Name an `entity`, or give `limit`, `since`, `until`, `range`, `type` or `status`."
    entity: str | None = None
    """An id such as `TASK-12`, or the path of its file. By default, the feed of all, newest first."""
    type: Types = None
    status: str | None = None
    """Only events in which the status became this."""
    all: bool = False
    """Fold nothing, and let the feed have edits of content and renames too."""

    def run(self, options: ConfinedOptions) -> None:
        filters = (self.type, self.author, self.status, self.limit)
        history.history(options, self.output, self.period, self.entity, *filters, everything=self.all)


class Board(Tool):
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

    def run(self, options: ConfinedOptions) -> None:
        board.board(options, self.output, self.at, self.type, self.where, self.all)


class Fixes(_WindowTool):
    """List the commits that are likely bug fixes, on all branches and newest first, each with a reason and confidence.

    Use it to learn what broke before in a file, what a range fixed, or what a branch still lacks.
    """

    narrowing = "Give `limit`, `since`, `until`, `range`, `path` or `confidence`."
    path: str | None = None
    """Only fixes to this file, folder or glob, followed through renames."""
    confidence: float = Field(0, ge=0, le=1)
    """At least this confidence. 0.8 is high."""
    head: bool = False
    """Only fixes that HEAD reaches."""
    missing_from: str | None = None
    """Only fixes with no copy, such as a cherry-pick, on this branch or tag."""
    patch: bool = False
    """Add each fix's patches, of the implementation and of the tests. They are long, so give a small `limit`."""

    @property
    def is_streamed(self) -> bool:
        return self.patch

    def run(self, options: ConfinedOptions) -> None:
        filters = (self.author, self.path, self.confidence, self.head, self.missing_from, self.limit)
        options = options.with_view_written("fixes")
        fixes.fixes(options, self.output, self.period, *filters, patch=self.patch, workspace=options.workspace)


class Notes(Tool):
    """Write release notes in Markdown: breaking changes, features, fixes and contributors, with links."""

    narrowing = "Give a shorter range as `subject`, or leave out `all`."
    subject: str | None = None
    """A release such as `v1.2.0`, or a range `A..B`. By default, what is not yet released."""
    all: bool = False
    """Also list upkeep: docs, tests, CI and the like."""

    def run(self, options: ConfinedOptions) -> None:
        shape = notes.NotesFormat.MARKDOWN if self.format == "text" else notes.NotesFormat.JSONL
        notes.notes(options, self.subject, self.all, shape)


class WorkspaceSql(Sql):
    """Run one read-only DuckDB query on the git history of all the repositories. `schema` has the views.

    For example: `select repo, count(*) from fixes group by 1 order by 2 desc`. The first column of every view is
    `repo`. Forks share hashes, so join `using (repo, hash)`. `hash` is a full commit id, `date` is the author date, and
    plural columns are lists. `commits` covers all branches: `where on_head` keeps to the current ones. The first query
    of a view writes it for each repository, which for blame or functions can take minutes.
    It cannot reach files, change anything, or keep anything for the next call.
    """


class _InOneRepository(Tool):
    repo: str
    """The repository's name in the workspace. With `sql`, `select distinct repo from refs` lists them."""

    def run(self, options: ConfinedOptions) -> None:
        super().run(options.in_repository(self.repo))  # type: ignore[safe-super]


class WorkspaceFixes(Fixes):
    repo: str | None = None
    """Only this repository's. Give it with `range` or `missing_from`, because several may have such refs."""

    def run(self, options: ConfinedOptions) -> None:
        super().run(options if self.repo is None else options.in_repository(self.repo))


class WorkspaceShow(_InOneRepository, Show): ...


class WorkspaceHistory(_InOneRepository, History): ...


class WorkspaceBoard(_InOneRepository, Board): ...


class WorkspaceNotes(_InOneRepository, Notes): ...


TOOLS: dict[str, type[Tool]] = {
    "schema": Schema,
    "sql": Sql,
    "show": Show,
    "history": History,
    "board": Board,
    "fixes": Fixes,
    "notes": Notes,
}
WORKSPACE_TOOLS: dict[str, type[Tool]] = TOOLS | {
    "sql": WorkspaceSql,
    "show": WorkspaceShow,
    "history": WorkspaceHistory,
    "board": WorkspaceBoard,
    "fixes": WorkspaceFixes,
    "notes": WorkspaceNotes,
}

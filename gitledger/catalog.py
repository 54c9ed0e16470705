"""What a ledger is made of: its layers of facts, and the tables that are derived from them.

Every command reads this to tell whether the ledger is current, so it names the code and does not import it.
"""

from collections.abc import Collection, Iterable
from functools import cache

from attrs import frozen

from gitledger import sqlfiles
from gitledger.errors import QueryError
from gitledger.git.records import Detail
from gitledger.python_files import python_digest


@frozen(cache_hash=True)
class Layer:
    """One kind of fact about each commit. Its topic has its tables in `layer.sql`, and its extractor in `layer.py`."""

    name: str
    topic: str
    version: int
    """Raise it whenever the extractor or the tables change. Each ledger then reads this layer again."""
    detail: Detail
    """How much of each commit its extractor needs git to read."""
    inputs: tuple[str, ...] = ("replacements",)
    """What its facts depend on, besides the commit."""
    is_deep: bool = False
    """A deep layer is built only once it is asked for. All the views of its topic need it."""
    takes_batches: bool = False
    """Its extractor gets a batch of commits at once, because it runs git commands of its own."""
    extra: str | None = None
    """The optional dependency that its extractor needs, as in `pip install gitledger[EXTRA]`."""
    holds_file_text: bool = False
    """Its rows hold text of files, so they are erased as soon as no ref reaches their commit."""

    @property
    def sql(self) -> str:
        return f"{self.topic}/layer"


@frozen
class Derivation:
    """Tables that can be computed again. Its topic has a file of its name in `derived/`, in SQL and in Python.

    It has no version. A change to either file, or to any rule that they use, makes its tables anew.
    """

    name: str
    topic: str
    inputs: tuple[str, ...]
    """Layers, earlier derivations, and the names in `agenda.outside_inputs`."""
    needs_repository: bool = False
    """Updating it needs git or the settings file. Any other derivation can be rebuilt from a ledger alone."""
    is_per_commit: bool = False
    """Each of its rows depends on a single commit. `topics/derivation.py` says how such a derivation is written."""
    runs_in_background: bool = False
    """It mostly waits for git, so it runs beside the others. It may depend only on `history`, and nothing on it."""

    @property
    def sql(self) -> str:
        return f"{self.topic}/derived/{self.name}"

    @property
    def module(self) -> str:
        return f"gitledger.topics.{self.topic}.derived.{self.name}"


TOPICS = (
    *("settings", "history", "people", "files", "messages", "entities", "releases", "fixes", "features"),
    *("notes", "lines", "functions", "words", "diffs", "events", "overview", "search", "review", "show"),
)
"""Each topic uses only those before it, in SQL as in Python."""

LAYERS = [
    Layer("commits", "history", 1, Detail.HEADER),
    Layer("changes", "files", 10, Detail.PATCHES),
    Layer("entities", "entities", 5, Detail.FILES, inputs=("replacements", "entity_globs")),
    Layer("lines", "lines", 4, Detail.FILES, is_deep=True, takes_batches=True),
    Layer(
        "functions",
        "functions",
        3,
        Detail.FILES,
        is_deep=True,
        takes_batches=True,
        extra="functions",
        holds_file_text=True,
    ),
    Layer("words", "words", 2, Detail.TEXT, is_deep=True, holds_file_text=True),
    Layer("diffs", "diffs", 1, Detail.TEXT, is_deep=True, holds_file_text=True),
]

# The indexer updates these two itself, from the refs and from the settings. `update/deriving.py` updates the others.
HISTORY = Derivation("history", "history", ("shallow", "replacements", "changes"), needs_repository=True)
SETTINGS = Derivation(
    "settings",
    "settings",
    ("keywords", "role_globs", "release_globs", "stated_copies", "view_settings"),
    needs_repository=True,
)
PATHS = Derivation("paths", "files", ("history", "entities", "role_globs"))
DERIVATIONS = [
    HISTORY,
    SETTINGS,
    PATHS,
    Derivation("entity_paths", "entities", ("paths",)),
    Derivation("path_kinds", "files", ("entity_paths",)),
    Derivation("merged_entities", "entities", ("history", "entities"), needs_repository=True),
    Derivation("entity_identity", "entities", ("history", "entities", "entity_paths", "merged_entities")),
    Derivation("messages", "messages", ("history", "commits"), is_per_commit=True),
    Derivation("agents", "people", ("history", "commits"), is_per_commit=True),
    Derivation("named_ids", "entities", ("history", "commits"), is_per_commit=True),
    Derivation("verdicts", "fixes", ("commits", "path_kinds", "keywords"), is_per_commit=True),
    Derivation("copy_signatures", "fixes", ("commits", "path_kinds"), is_per_commit=True),
    Derivation("feature_hints", "features", ("commits", "path_kinds"), is_per_commit=True),
    Derivation("picked_runs", "fixes", ("messages",)),
    Derivation("copy_groups", "fixes", ("copy_signatures", "picked_runs", "stated_copies")),
    Derivation("people", "people", ("history", "commits", "mailmap"), needs_repository=True),
    Derivation("persons", "people", ("people",)),
    Derivation("packages", "releases", ("history", "package_settings"), needs_repository=True),
    Derivation("releases", "releases", ("history", "commits", "release_globs", "packages")),
    Derivation("changelog_claims", "fixes", ("verdicts", "copy_groups", "releases")),
    Derivation("file_identity", "files", ("history",)),
    Derivation("line_counts", "files", ("history",), needs_repository=True, runs_in_background=True),
    Derivation("blame", "lines", ("history", "lines", "ignore_files"), needs_repository=True),
    Derivation("head_functions", "functions", ("history", "functions", "paths"), needs_repository=True),
]
VIEWS = "views"
"""The name under which a ledger records what its views were made from."""
VIEWS_OF_WHAT_UPDATES_SAW = ("events", "ref_events")
"""These views record what updates observed. Git does not keep that, so a fresh index has other rows in them."""
STORED_COMMITS = "update/stored_commits"
"""The SQL file that reads the commits for the per-commit derivations."""
DEEP_LAYERS = [layer.name for layer in LAYERS if layer.is_deep]


def derivations_over(built_layers: Collection[str]) -> list[Derivation]:
    """Return the derivations that need no other layers than these."""
    lacking = dependents(layer.name for layer in LAYERS if layer.name not in built_layers)
    return [derivation for derivation in DERIVATIONS if derivation.name not in lacking]


def dependents(inputs: Iterable[str]) -> set[str]:
    """Return the given names, and those of all derivations that depend on them, directly or indirectly."""
    found = set(inputs)
    for derivation in DERIVATIONS:
        if not found.isdisjoint(derivation.inputs):
            found.add(derivation.name)
    return found


def view_inputs(built_layers: Collection[str]) -> dict[str, str]:
    """Return what the views are made from: this release's definitions, and which deep layers can answer."""
    deep = [name for name in DEEP_LAYERS if name in built_layers]
    return {"sql": definitions_digest(), "deep_layers": " ".join(deep)}


@cache
def definitions_digest() -> str:
    """Return a value that changes with any SQL that a ledger is made from, and with the Python of any derivation."""
    return sqlfiles.digest(sqlfiles.definitions_digest(), *map(rules_digest, DERIVATIONS))


def rules_digest(derivation: Derivation) -> str:
    """Return a value that changes with a derivation's SQL and Python, and with all the rules that they use."""
    statements = [derivation.sql, *([STORED_COMMITS] if derivation.is_per_commit else [])]
    return sqlfiles.digest(*map(sqlfiles.meaning_digest, statements), python_digest(derivation.module))


def layer_tables(layer: Layer) -> list[str]:
    """Return the names of a layer's own tables."""
    return sqlfiles.created_tables(sqlfiles.read(layer.sql))


def require_deep(names: Iterable[str]) -> tuple[str, ...]:
    """Return the names in lower case and sorted. Raise an error if any is not that of a deep layer."""
    names = [names] if isinstance(names, str) else names
    wanted = {name.lower() for name in names}
    if unknown := wanted.difference(DEEP_LAYERS):
        raise QueryError(f"there is no deep layer {min(unknown)!r}", f"The deep layers are {', '.join(DEEP_LAYERS)}.")
    return tuple(sorted(wanted))

"""What a ledger is made of: its layers of facts, and the tables that are derived from them.

Every command reads this to tell whether the ledger is current, so it names the code and does not import it.
"""

from collections.abc import Collection, Iterable

from attrs import frozen

from gitledger import sqlfiles
from gitledger.errors import QueryError
from gitledger.git.records import Detail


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
    """Its extractor gets many commits at once, because it has questions of its own for git."""
    extra: str | None = None
    """The extra of this package that its extractor needs."""

    @property
    def sql(self) -> str:
        return f"{self.topic}/layer"


@frozen
class Derivation:
    """Tables that can be computed again. Its topic has their SQL in `derived/`, and their upkeep in `upkeep.py`."""

    name: str
    topic: str
    version: int
    """Raise it whenever the Python that fills them changes. A change to their SQL or its rules is noticed anyway."""
    inputs: tuple[str, ...]
    """Layers, earlier derivations, and the names in `agenda.outside_inputs`."""
    needs_repository: bool = False
    """Its upkeep needs git or the settings. Any other can be made anew from a ledger alone."""
    is_per_commit: bool = False
    """Its rows each follow from one commit alone. It then needs no Python, only a statement `add`."""

    @property
    def sql(self) -> str:
        return f"{self.topic}/derived/{self.name}"


LAYERS = [
    Layer("commits", "history", 1, Detail.HEADER),
    Layer("changes", "files", 4, Detail.PATCHES),
    Layer("entities", "entities", 4, Detail.FILES, inputs=("replacements", "entity_globs")),
    Layer("lines", "lines", 2, Detail.FILES, is_deep=True, takes_batches=True),
    Layer("functions", "functions", 2, Detail.FILES, is_deep=True, takes_batches=True, extra="functions"),
    Layer("words", "words", 1, Detail.WORDS, is_deep=True),
]

# The indexer keeps up these two itself: the refs move the history, and the settings become rows. The others follow.
HISTORY = Derivation("history", "history", 1, ("shallow", "replacements", "changes"), needs_repository=True)
SETTINGS = Derivation("settings", "update", 1, ("keywords", "release_globs", "view_settings"), needs_repository=True)
VERDICTS = Derivation("verdicts", "fixes", 1, ("messages", "paths", "keywords"))
DERIVATIONS = [
    HISTORY,
    SETTINGS,
    Derivation("paths", "files", 1, ("history", "entities", "role_globs"), needs_repository=True),
    Derivation("messages", "history", 1, ("history", "commits"), is_per_commit=True),
    VERDICTS,
    Derivation("people", "people", 1, ("history", "commits", "mailmap"), needs_repository=True),
    Derivation("persons", "people", 2, ("people",)),
    Derivation("agents", "people", 1, ("history", "commits"), is_per_commit=True),
    Derivation("packages", "releases", 1, ("history", "package_settings"), needs_repository=True),
    Derivation("releases", "releases", 3, ("history", "commits", "release_globs", "packages")),
    Derivation("file_identity", "files", 2, ("history",)),
    Derivation("merged_entities", "entities", 1, ("history", "entities"), needs_repository=True),
    Derivation("entity_identity", "entities", 3, ("history", "entities", "paths", "merged_entities")),
    Derivation("named_ids", "entities", 1, ("messages",)),
    Derivation("copy_signs", "fixes", 1, ("messages", "paths"), is_per_commit=True),
    Derivation("feature_hints", "features", 1, ("messages", "paths"), is_per_commit=True),
    Derivation("blame", "lines", 2, ("history", "lines", "ignore_files"), needs_repository=True),
    Derivation("head_functions", "functions", 2, ("history", "functions", "paths"), needs_repository=True),
]
VIEWS = "views"
"""The name under which a ledger records what its views were made from."""
DEEP_LAYERS = [layer.name for layer in LAYERS if layer.is_deep]


def derivations_over(built_layers: Collection[str]) -> list[Derivation]:
    """Return the derivations that need no other layers than these."""
    lacking = {layer.name for layer in LAYERS if layer.name not in built_layers}
    for derivation in DERIVATIONS:
        if not lacking.isdisjoint(derivation.inputs):
            lacking.add(derivation.name)
    return [derivation for derivation in DERIVATIONS if derivation.name not in lacking]


def view_inputs(built_layers: Collection[str]) -> dict[str, str]:
    """Return what the views are made from: the SQL, and which deep layers can answer."""
    deep = [name for name in DEEP_LAYERS if name in built_layers]
    return {"sql": sqlfiles.definitions_digest(), "deep_layers": " ".join(deep)}


def layer_tables(layer: Layer) -> list[str]:
    """Return the names of a layer's own tables."""
    return sqlfiles.created_tables(sqlfiles.read(layer.sql))


def require_deep(names: Iterable[str]) -> tuple[str, ...]:
    """Return the names in lower case and in order, all of which must be those of deep layers."""
    names = [names] if isinstance(names, str) else names
    wanted = {name.lower() for name in names}
    if unknown := wanted.difference(DEEP_LAYERS):
        raise QueryError(f"there is no deep layer {min(unknown)!r}", f"The deep layers are {', '.join(DEEP_LAYERS)}.")
    return tuple(sorted(wanted))

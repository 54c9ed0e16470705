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
    """One kind of fact about each commit. `sql/layers` has its tables, and `indexing/layers` its extractor."""

    name: str
    version: int
    """Raise it whenever the extractor or the tables change. Each ledger then reads this layer again."""
    detail: Detail
    """How much of each commit its extractor needs git to read."""
    inputs: tuple[str, ...] = ("replacements",)
    """What its facts depend on, besides the commit."""
    is_deep: bool = False
    """A deep layer is built only once it is asked for. Its views are those in `sql/views/NAME`."""
    takes_batches: bool = False
    """Its extractor gets many commits at once, because it has questions of its own for git."""
    extra: str | None = None
    """The extra of this package that its extractor needs."""


@frozen
class Derivation:
    """Tables that can be computed again. `sql/derived` has their SQL, and `indexing/derived` their upkeep."""

    name: str
    version: int
    """Raise it whenever the Python that fills them changes. A change to their SQL is noticed without that."""
    inputs: tuple[str, ...]
    """Layers, earlier derivations, files of `sql/rules` and the names in `plan.outside_inputs`."""
    needs_repository: bool = True
    """Its upkeep needs git or the settings. Any other can be made anew from a ledger alone."""


LAYERS = [
    Layer("commits", 1, Detail.HEADER),
    Layer("changes", 3, Detail.PATCHES),
    Layer("entities", 3, Detail.FILES, inputs=("replacements", "entity_globs")),
    Layer("lines", 1, Detail.FILES, is_deep=True, takes_batches=True),
    Layer("functions", 1, Detail.FILES, is_deep=True, takes_batches=True, extra="functions"),
]

# The refs move the history, and the others follow what that changed.
HISTORY = Derivation("history", 1, ("shallow", "replacements", "changes"))
DERIVATIONS = [
    HISTORY,
    Derivation("settings", 1, ("rule_settings",)),
    Derivation("people", 1, ("history", "commits", "mailmap")),
    Derivation("persons", 1, ("people",), needs_repository=False),
    Derivation("release_globs", 1, ("release_settings",)),
    Derivation("releases", 2, ("history", "commits", "release_globs"), needs_repository=False),
    Derivation("paths", 1, ("history", "entities", "role_globs", "rules/roles")),
    Derivation("file_identity", 2, ("history",), needs_repository=False),
    Derivation("merged_entities", 1, ("history", "entities")),
    Derivation(
        "entity_identity", 2, ("history", "entities", "paths", "merged_entities", "rules/names"), needs_repository=False
    ),
    Derivation("blame", 1, ("history", "lines")),
    Derivation("head_functions", 1, ("history", "functions", "paths", "rules/functions")),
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
    return sqlfiles.created_tables(sqlfiles.read(f"layers/{layer.name}"))


def require_deep(names: Iterable[str]) -> tuple[str, ...]:
    """Return the names in lower case and in order, all of which must be those of deep layers."""
    names = [names] if isinstance(names, str) else names
    wanted = {name.lower() for name in names}
    if unknown := wanted.difference(DEEP_LAYERS):
        raise QueryError(f"there is no deep layer {min(unknown)!r}", f"The deep layers are {', '.join(DEEP_LAYERS)}.")
    return tuple(sorted(wanted))

"""A git repository's history as a DuckDB database that is always current."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gitledger.config import Config, EntitiesConfig, FeaturesConfig, FixesConfig, SeriesConfig
    from gitledger.errors import GitledgerError
    from gitledger.ledger import Ledger, extract_entity_history
    from gitledger.miner import (
        DiscoveredItem,
        GitCommitMeta,
        GitHistoryMiner,
        ItemKind,
        MinerContext,
        MinerErrorKind,
        MinerResult,
    )
    from gitledger.records import (
        Check,
        Column,
        Event,
        Forgotten,
        RefEvent,
        RepoStatus,
        Result,
        Status,
        Update,
        View,
        WorkspaceUpdate,
    )
    from gitledger.topics.entities.model import AttributeChange, CriteriaChange
    from gitledger.topics.entities.records import BoardItem, HistoryEvent, Progress
    from gitledger.topics.features.questions import Feature, FeatureCommit
    from gitledger.topics.fixes.questions import FixCandidate, FixFilters, MissingFix, PatchedFix
    from gitledger.topics.notes.records import NextVersion, NoteEntry, Notes
    from gitledger.topics.review.records import (
        ChangedFile,
        Companion,
        FixedFunction,
        LostCheck,
        Review,
        Reviewer,
        TestToRun,
        TiedEntity,
        Undone,
    )
    from gitledger.topics.search.records import (
        ChangedLine,
        FoundCommit,
        FoundEntity,
        FoundFile,
        MatchingCommit,
        MatchingFile,
        Search,
        StringChange,
        StringCommit,
    )
    from gitledger.topics.show.questions import Explanation
    from gitledger.topics.window import Window
    from gitledger.workspace import Workspace

__version__ = "0.2.0"
__all__ = [
    "AttributeChange",
    "BoardItem",
    "ChangedFile",
    "ChangedLine",
    "Check",
    "Column",
    "Companion",
    "Config",
    "CriteriaChange",
    "DiscoveredItem",
    "EntitiesConfig",
    "Event",
    "Explanation",
    "Feature",
    "FeatureCommit",
    "FeaturesConfig",
    "FixCandidate",
    "FixFilters",
    "FixedFunction",
    "FixesConfig",
    "Forgotten",
    "FoundCommit",
    "FoundEntity",
    "FoundFile",
    "GitCommitMeta",
    "GitHistoryMiner",
    "GitledgerError",
    "HistoryEvent",
    "ItemKind",
    "Ledger",
    "LostCheck",
    "MatchingCommit",
    "MatchingFile",
    "MinerContext",
    "MinerErrorKind",
    "MinerResult",
    "MissingFix",
    "NextVersion",
    "NoteEntry",
    "Notes",
    "PatchedFix",
    "Progress",
    "RefEvent",
    "RepoStatus",
    "Result",
    "Review",
    "Reviewer",
    "Search",
    "SeriesConfig",
    "Status",
    "StringChange",
    "StringCommit",
    "TestToRun",
    "TiedEntity",
    "Undone",
    "Update",
    "View",
    "Window",
    "Workspace",
    "WorkspaceUpdate",
    "extract_entity_history",
]

_MODULES_WITH_EXPORTS = (
    *("config", "errors", "topics.entities.records", "records", "topics.window", "topics.notes.records"),
    *("topics.features.questions", "topics.fixes.questions", "topics.show.questions", "topics.review.records"),
    *("topics.search.records", "ledger", "miner", "workspace"),
)


def __getattr__(name: str) -> object:
    """Load the library on first use, so that the command can listen for Ctrl-C before DuckDB loads."""
    if name in __all__:
        modules = (import_module(f"{__name__}.{module}") for module in _MODULES_WITH_EXPORTS)
        return next(getattr(module, name) for module in modules if hasattr(module, name))
    if name.isidentifier() and find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

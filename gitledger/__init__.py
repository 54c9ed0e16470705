"""A git repository's history as a DuckDB database that is always current."""

from gitledger.config import Config, EntitiesConfig, FeaturesConfig, FixesConfig
from gitledger.entities.model import AttributeChange, CriteriaChange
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
from gitledger.records import FixCandidate, HistoryEvent, RefEvent, Update

__all__ = [
    "AttributeChange",
    "Config",
    "CriteriaChange",
    "DiscoveredItem",
    "EntitiesConfig",
    "FeaturesConfig",
    "FixCandidate",
    "FixesConfig",
    "GitCommitMeta",
    "GitHistoryMiner",
    "GitledgerError",
    "HistoryEvent",
    "ItemKind",
    "Ledger",
    "MinerContext",
    "MinerErrorKind",
    "MinerResult",
    "RefEvent",
    "Update",
    "extract_entity_history",
]

"""Feature commits as items for discovery pipelines."""

import time
from enum import StrEnum
from typing import Any
from uuid import UUID

from attrs import asdict, frozen

from gitledger.config import Config
from gitledger.errors import GitUnavailableError, NotARepositoryError, SettingsError
from gitledger.ledger import Ledger
from gitledger.topics.source import AnyPath

# A commit hints at a feature; it is weaker evidence than a test or a route.
_CONFIDENCE = 0.5


class ItemKind(StrEnum):
    """What an item was found in."""

    GIT_COMMIT = "git_commit"


class MinerErrorKind(StrEnum):
    """Why a miner found nothing."""

    NOT_INSTALLED = "not_installed"
    PARSE_ERROR = "parse_error"
    UNKNOWN = "unknown"


@frozen
class MinerContext:
    """Where to mine. The settings default to the repository's."""

    root: AnyPath
    config: Config | None = None


@frozen
class GitCommitMeta:
    """The shape of an item's metadata."""

    commit_hash: str
    subject: str
    body: str
    changed_files: list[str]
    conventional_type: str | None
    file_prefixes: list[str]


@frozen
class DiscoveredItem:
    """One feature commit."""

    kind: ItemKind
    name: str
    file_path: str | None
    language: str | None
    confidence: float
    metadata: dict[str, Any]


@frozen
class MinerResult:
    """The items, newest first, or the reason why there are none."""

    miner_id: UUID
    miner_name: str
    items: list[DiscoveredItem]
    total_items: int
    error: str | None
    error_kind: MinerErrorKind | None
    duration_ms: int


class GitHistoryMiner:
    """Finds the feature commits among the most recent ones."""

    miner_id = UUID("f1c93075-4e3c-44b8-bef6-9c0bc25b6c42")
    name = "git_history"
    languages: frozenset[str] = frozenset()
    """This is empty, because the miner runs whatever languages a project has."""

    def mine(self, context: MinerContext) -> MinerResult:
        """Update the ledger and read it. A failure is part of the result, and is never raised."""
        started = time.monotonic()
        items, message, kind = [], None, None
        try:
            items = _discover(Ledger(context.root, config=context.config))
        except Exception as error:
            message, kind = str(error), _kind_of(error)
        milliseconds = round((time.monotonic() - started) * 1000)
        return MinerResult(self.miner_id, self.name, items, len(items), message, kind, milliseconds)


def _discover(ledger: Ledger) -> list[DiscoveredItem]:
    ledger.update()
    with ledger.reading() as database:
        rows = database.records("features.recent_commits", max_commits=ledger.config.max_git_commits or None)
    commits = (GitCommitMeta(**row) for row in rows)
    return [
        DiscoveredItem(ItemKind.GIT_COMMIT, meta.subject, None, None, _CONFIDENCE, asdict(meta)) for meta in commits
    ]


def _kind_of(error: Exception) -> MinerErrorKind:
    if isinstance(error, GitUnavailableError | NotARepositoryError):
        return MinerErrorKind.NOT_INSTALLED
    return MinerErrorKind.PARSE_ERROR if isinstance(error, SettingsError) else MinerErrorKind.UNKNOWN

"""The entities by state, now or at an earlier time."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime

from gitledger.errors import QueryError
from gitledger.questions.suggestions import suggest
from gitledger.questions.window import Resolver, parse_time
from gitledger.records import BoardItem
from gitledger.store.database import Database


def board_items(
    database: Database, at: datetime | str | None, types: Iterable[str], where: Mapping[str, str], ask_git: Resolver
) -> list[BoardItem]:
    """Return the entities in the order of their states. `at` is a time, or text that names one or a revision."""
    wanted_types = [name.strip().lower() for name in ([types] if isinstance(types, str) else types)]
    _require_known("type", wanted_types, database.column("board.types") if wanted_types else [])
    _require_known("attribute", where, database.column("board.fields") if where else [])
    filters = {"types": wanted_types or None, "fields": list(where), "values": list(where.values())}
    if at is None:
        rows = database.records("board.now", **filters)
    else:
        rows = database.records("board.then", rank=_rank_at(database, at, ask_git), **filters)
    return [BoardItem(**row) for row in rows]


def _require_known(what: str, names: Iterable[str], known: list[str]) -> None:
    for name in names:
        if known and name.lower() not in known:
            hint = suggest(name, known) or f"There are: {', '.join(known[:20])}."
            raise QueryError(f"no entity has the {what} {name!r}", hint)


def _rank_at(database: Database, at: datetime | str, ask_git: Resolver) -> int | None:
    """Return the place on HEAD's first-parent line. A name comes first, because a hash can look like an age."""
    if isinstance(at, str) and not (commit := database.value("ledger.resolve", revision=at)):
        with suppress(ValueError):
            at = parse_time(at)
        commit = ask_git(at) if isinstance(at, str) else None
    if isinstance(at, datetime):
        rank = database.value("board.rank_at_time", moment=at.astimezone())
    elif not (rank := database.value("board.rank_of_commit", hash=commit)):
        raise QueryError(f"{at!r} is not in HEAD's history", "Name a time, or check out a branch that has it.")
    return None if rank is None else int(rank)

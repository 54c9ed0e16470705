"""Stores what the changelogs say about earlier commits: that they are fixes, or that they fix advisories."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange

_SQL = "fixes/derived/changelog_claims"


def keep_up(database: Database, change: HistoryChange | None) -> None:
    """Read the new entries, and match all entries to commits again. Do nothing if the update cannot affect a match."""
    if (
        change
        and not change.departed
        and not database.value(f"{_SQL}.may_change", hashes=change.arrived + change.moved)
    ):
        return
    from gitledger.topics.fixes.claims import Claim, claim_of  # Most updates need none of this.

    if change and change.departed:
        database.run(f"{_SQL}.forget", hashes=change.departed)
    entries = database.rows(f"{_SQL}.entries", hashes=change and change.arrived)
    rows = [(*place, *claim) for *place, text, heading in entries if (claim := claim_of(text, heading))]
    database.append("derived.fix_entries", ["hash", "path", "version", *Claim._fields], rows)
    if change or rows:  # A first build with no entries has nothing to match, and no old matches to drop.
        database.run(f"{_SQL}.forget_matches")
        placed = database.keep(f"{_SQL}.placed_entries")
        database.run(f"{_SQL}.announce_advisories", entries=placed)
        database.run(f"{_SQL}.match", entries=placed)

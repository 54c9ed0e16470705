"""Keeping up the verdicts, which follow from each commit and from the project's habits in its year."""

from typing import NamedTuple

from gitledger.catalog import VERDICTS
from gitledger.store.database import Database
from gitledger.topics.derivation import Change, add_rows


class HabitChange(NamedTuple):
    """A form of words that has become a habit of one year, or has ceased to be one."""

    year: int
    form: str
    has_begun: bool


def keep_up_verdicts(database: Database, change: Change | None) -> None:
    """Judge the commits that arrived, and again those of each year whose habits have changed."""
    if change is None:
        adopt_habits(database, find_habit_changes(database, None))
        add_rows(VERDICTS, database, None)
    elif commits := change.arrived + change.departed:
        database.run_template("store/facts.forget_rows", {"table": "derived.verdicts"}, hashes=change.departed)
        outdated = adopt_habits(database, find_habit_changes(database, commits))
        add_rows(VERDICTS, database, change.arrived + outdated)


def find_habit_changes(database: Database, commits: list[str] | None) -> list[HabitChange]:
    """Tell how the stored habits are wrong, now that some commits have come or gone. None stands for all."""
    return [HabitChange(*row) for row in database.rows(f"{VERDICTS.sql}.habit_changes", hashes=commits)]


def adopt_habits(database: Database, changes: list[HabitChange]) -> list[str]:
    """Store the changes, and delete the verdicts that they outdate. Return the commits that now lack one."""
    if not changes:
        return []
    for year, form, has_begun in changes:
        database.run(f"{VERDICTS.sql}.{'add_habit' if has_begun else 'forget_habit'}", year=year, form=form)
    return database.column(f"{VERDICTS.sql}.forget_years", years=[change.year for change in changes])

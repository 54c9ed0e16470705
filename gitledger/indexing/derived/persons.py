"""The derivation `persons`: which authors and co-authors are one human."""

from gitledger.indexing.derived import Change
from gitledger.people.joining import name_persons
from gitledger.store.database import Database


def keep_up(database: Database, change: Change | None) -> None:
    """Join all names and addresses into persons again, if one is new or may have left with its commits."""
    if change and not change.departed and not database.value("derived/persons.is_anyone_new", hashes=change.arrived):
        return
    persons = name_persons(database.rows("derived/persons.identities"))
    database.run("derived/persons.clear")
    database.append("derived.persons", ["name", "email", "person"], [(*who, person) for who, person in persons.items()])

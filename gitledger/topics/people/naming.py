"""Looks up persons by a name or an address that the user has typed."""

from gitledger.store.database import Database
from gitledger.topics.people.joining import plain_spelling


def find_persons(database: Database, name: str) -> list[str]:
    """Return the persons who have exactly this name or address, ignoring case and accents.

    If there are none, return the persons who have all its words in one of their names.
    """
    wanted, exact, partial = plain_spelling(name), [], []
    for person, *spellings in database.rows("people.identities"):
        normalised = [plain_spelling(each or "") for each in (person, *spellings)]
        if wanted and person and wanted in normalised:
            exact.append(person)
        elif wanted and person and set(wanted.split()) <= set(normalised[1].split()):
            partial.append(person)
    return sorted(set(exact or partial), key=lambda person: (person != name, person))

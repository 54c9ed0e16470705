"""Finding the persons that a name or an address stands for."""

from gitledger.store.database import Database
from gitledger.topics.people.joining import plain_spelling


def find_persons(database: Database, name: str) -> list[str]:
    """Return those who have this name or address, or else these words in a name. Case and accents do not count."""
    wanted, whole, in_part = plain_spelling(name), [], []
    for person, *spellings in database.rows("people.identities"):
        own = [plain_spelling(each or "") for each in (person, *spellings)]
        if wanted and person and wanted in own:
            whole.append(person)
        elif wanted and person and set(wanted.split()) <= set(own[1].split()):
            in_part.append(person)
    return sorted(set(whole or in_part), key=lambda person: (person != name, person))

"""The derivations `people`, which applies the mailmap, and `persons`, which joins the names of one human."""

from gitledger.config import Config
from gitledger.git.lookups import map_people
from gitledger.git.sealed import SealedGit
from gitledger.store.database import Database
from gitledger.topics.derivation import Change
from gitledger.topics.people.joining import name_persons


def keep_up_people(database: Database, change: Change | None, git: SealedGit, _config: Config) -> None:
    """Map the authors, co-authors and committers that are new."""
    people = database.rows("people/derived/people.unknown", hashes=change and change.arrived)
    rows = [(*written, *mapped) for written, mapped in zip(people, map_people(git, people), strict=True)]
    database.append("derived.people", ["written_name", "written_email", "name", "email"], rows)


def keep_up_persons(database: Database, change: Change | None) -> None:
    """Join all names and addresses into persons again, if the commits that came or left can change that."""
    arrived = change.arrived if change and not change.departed else None
    if arrived is not None and not database.value("people/derived/persons.may_change", hashes=arrived):
        return
    known = database.rows("people/derived/persons.identities")
    agents = {(name, email): agent for name, email, agent, _ in known if agent}
    persons = name_persons({(name, email): commit_count for name, email, _, commit_count in known}, agents)
    rows = [
        {"name": name, "email": email, "person": person, "is_agent": (name, email) in agents}
        for (name, email), person in persons.items()
    ]
    database.run("people/derived/persons.clear")
    database.run("people/derived/persons.add", persons=rows)

"""Groups names and addresses into persons, and marks those that are bots or coding agents."""

from gitledger.store.database import Database
from gitledger.topics.derivation import HistoryChange
from gitledger.topics.people.agents import agent_in_a_credit, agent_of
from gitledger.topics.people.bots import has_a_bots_name
from gitledger.topics.people.joining import name_persons


def keep_up(database: Database, change: HistoryChange | None) -> None:
    """Group all names and addresses again, unless the update only added commits that cannot change the result."""
    arrived = change.arrived if change and not change.departed else None
    if arrived is not None and not database.value("people/derived/persons.may_change", hashes=arrived):
        return
    commit_counts, agents = {}, {}
    for name, email, count, is_only_credited in database.rows("people/derived/persons.identities"):
        commit_counts[name, email] = count
        if agent := agent_in_a_credit(name, email) if is_only_credited else agent_of(name, email):
            agents[name, email] = agent
    rows = []
    for identity, person in name_persons(commit_counts, agents).items():
        is_routine = identity not in agents and has_a_bots_name(*identity)
        rows.append((*identity, person, is_routine or identity in agents, is_routine))
    database.run("people/derived/persons.clear")
    database.append("derived.persons", ["name", "email", "person", "is_bot", "is_routine"], rows)

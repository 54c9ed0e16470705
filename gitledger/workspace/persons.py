"""One name for each human across repositories."""

from collections.abc import Mapping

from gitledger.people.joining import name_persons
from gitledger.workspace.dataset import Entry


def rename_persons(entries: Mapping[str, Entry]) -> dict[str, dict[str, str]]:
    """Return, for each repository, those of its persons who go by another name in the workspace.

    The rules that join names within a repository are applied to the names of all.
    """
    persons = name_persons({(name, email) for entry in entries.values() for name, email, _ in entry.people})
    renames = {}
    for repo, entry in entries.items():
        # The workspace may part two names that the repository took for one person. The one that named it counts.
        namesakes_last = sorted(entry.people, key=lambda each: each[0] == each[2])
        names = {own: persons[name, email] for name, email, own in namesakes_last}
        renames[repo] = {own: name for own, name in names.items() if name and name != own}
    return renames

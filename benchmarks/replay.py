"""What a follower of the events knows, to be held against the views."""

from collections.abc import Iterable

from attrs import define

from gitledger import Event, Ledger


@define
class Picture:
    """The commits, those on HEAD, the entities' states by key, and the releases with their commits."""

    commits: set[str]
    on_head: set[str]
    states: dict[str, str]
    releases: dict[str, str]

    @classmethod
    def of(cls, ledger: Ledger) -> "Picture":
        """Read it from the views."""
        with ledger.connect() as connection:
            commits = dict(connection.sql("select hash, on_head from commits").fetchall())
            states = connection.sql("select entity_key, state from entities where state is not null").fetchall()
            releases = connection.sql("select name, hash from releases").fetchall()
        return cls(set(commits), {commit for commit in commits if commits[commit]}, dict(states), dict(releases))

    def replay(self, events: Iterable[Event]) -> None:
        """Apply some events. Each must fit what is known so far, so none is needless or out of order."""
        for event in events:
            assert self._fits(event), event
            match event.kind:
                case "commit_added" | "commit_dropped":
                    self.commits ^= {event.hash}
                case "commit_landed" | "commit_left":
                    self.on_head ^= {event.hash}
                case "state_changed" if event.new_value:
                    self.states[event.entity_key] = event.new_value
                case "state_changed":
                    del self.states[event.entity_key]
                case "released":
                    self.releases[event.release] = event.hash
                case "ref_moved" if event.ref.startswith("refs/tags/") and not event.new_value:
                    self.releases.pop(event.ref.removeprefix("refs/tags/"), None)

    def _fits(self, event: Event) -> bool:
        is_known, is_on_head = event.hash in self.commits, event.hash in self.on_head
        return {
            "indexed": False,
            "commit_added": not is_known,
            "commit_dropped": is_known and not is_on_head,
            "commit_landed": is_known and not is_on_head,
            "commit_left": is_on_head,
            "fix_landed": is_on_head,
            "state_changed": self.states.get(event.entity_key) == event.old_value != event.new_value,
            "released": is_known and self.releases.get(event.release) == event.old_value,
            "ref_moved": is_known or not event.hash,
        }[event.kind]

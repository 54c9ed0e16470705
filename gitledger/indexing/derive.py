"""Keeping the `derived` schema up with the refs, at a cost that follows the change."""

from collections.abc import Iterable, Mapping

from gitledger.config import Config
from gitledger.entities.identity import resolve_entities
from gitledger.errors import GitError
from gitledger.git.lookups import compare_trees, list_commits, map_people
from gitledger.git.sealed import SealedGit
from gitledger.globs import compile_globs
from gitledger.indexing.graph import fast_forwards, move_head, rank_after, reachable_only_from
from gitledger.records import RefEvent
from gitledger.store.derived import Derived


def extend_graph(derived: Derived, git: SealedGit, old: Mapping[str, str], new: Mapping[str, str]) -> None:
    """Add the commits that have become reachable."""
    # Any known commits will do to stop git's walk. Tags are many, and seldom stop it sooner than branches.
    known = {commit for name, commit in old.items() if not name.startswith("refs/tags/")}
    nodes = list(list_commits(git, set(new.values()) - set(old.values()), known))
    ranks = derived.ranks({parent for node in nodes for parent in node.parents} - {node.hash for node in nodes})
    for node in nodes:
        ranks[node.hash] = rank_after(node.commit_time, [ranks[parent] for parent in node.parents])
    derived.add_commits((node.hash, node.parents, ranks[node.hash]) for node in nodes)


def describe_ref_moves(
    derived: Derived, names: Iterable[str], old: Mapping[str, str], new: Mapping[str, str]
) -> list[RefEvent]:
    """Say of each ref whether it was created, advanced, rewritten or deleted."""
    moves = {name: (old.get(name), new.get(name)) for name in names}
    advances = fast_forwards(derived.graph, [(before, after) for before, after in moves.values() if before and after])

    def kind(before: str | None, after: str | None) -> str:
        if before and after:
            return "advanced" if (before, after) in advances else "rewritten"
        return "created" if after else "deleted"

    return [RefEvent(name, kind(*move), *move) for name, move in moves.items()]


def follow_refs(derived: Derived, git: SealedGit, old: Mapping[str, str], new: Mapping[str, str]) -> None:
    """Bring reachability, landings and HEAD's files from the old refs to the new."""
    old_head, new_head = old.get("HEAD"), new.get("HEAD")
    if old_head != new_head:
        move = move_head(derived.graph, old_head, new_head)
        derived.move_head(move.unlanded, move.landings)
        _follow_head_files(derived, git, old_head, new_head)
    derived.remove_commits([commit for commit, _ in reachable_only_from(derived.graph, old.values(), new.values())])


def interpret_facts(derived: Derived, git: SealedGit, config: Config) -> None:
    """Map the new people, give the new paths their roles, and tell the entities apart."""
    people = derived.unknown_people()
    derived.add_people(zip(people, map_people(git, people), strict=True))
    _assign_roles(derived, config)
    if derived.touches_entities():
        derived.replace_entities(resolve_entities(derived.entity_versions()))


def _follow_head_files(derived: Derived, git: SealedGit, old: str | None, new: str | None) -> None:
    for base in dict.fromkeys([old, None]) if new else ():
        try:
            derived.change_head_files(compare_trees(git, base, str(new)), from_scratch=base is None)
            return
        except GitError:  # The old commit may be pruned, and a treeless clone lacks even the new tree.
            if base is None and not git.find_missing([str(new)]):
                raise
    derived.change_head_files([], from_scratch=True)


def _assign_roles(derived: Derived, config: Config) -> None:
    """The settings' globs come first. Where none matches, the rule in SQL decides."""
    matchers = {role: compile_globs(globs) for role, globs in sorted(config.roles.items())}
    paths = derived.unknown_paths()
    derived.add_paths(
        [(path, next((role for role, matches in matchers.items() if matches(path)), None)) for path in paths]
    )

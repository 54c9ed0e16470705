"""Reading the parts of a repository that change: refs, shallow boundary, mailmap and revisions to ignore."""

import fnmatch
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Self

from attrs import field, frozen

from gitledger.errors import GitError, QueryError, VanishedCommitError
from gitledger.git.discovery import discover, git_in
from gitledger.git.process import Git
from gitledger.git.records import RepositoryState
from gitledger.git.sealed import Seal, SealedGit
from gitledger.git.sharing import Sharing
from gitledger.git.text import decode_path, decode_text
from gitledger.git.trunk import find_trunk

_REPLACE = "refs/replace/"
_NEVER_INDEXED = ("refs/stash", "refs/notes/", _REPLACE)
_NAMESPACES = ("", "refs/", "refs/heads/", "refs/tags/", "refs/remotes/")


@frozen
class Repository:
    """A git repository. Nothing here writes to it or lets git fetch."""

    git_dir: Path
    common_dir: Path
    work_tree: Path | None
    object_format: str
    _commits_by_target: dict[str, str | None] = field(factory=dict, init=False, eq=False, repr=False)
    _last_config: dict[str, str] = field(factory=dict, init=False, eq=False, repr=False)

    @classmethod
    def around(cls, path: Path, *, is_named: bool = True) -> Self:
        """Find the repository that a path lies in. Unless the user named the path, `GIT_DIR` comes first."""
        return cls(*discover(path, is_named=is_named))

    def share(self, *paths: Path) -> None:
        """Apply `core.sharedRepository` to each of the paths that is inside the git directory."""
        self._sharing.apply(*(path for path in paths if self.common_dir in path.parents))

    @property
    def location(self) -> str:
        """The path of the git directory, as text that can be stored even if the path is not UTF-8."""
        return decode_path(bytes(self.git_dir))

    def path_in_tree(self, file: Path) -> str | None:
        """Return a file's path from the root of the work tree, or None if it lies outside the work tree."""
        file = file.absolute().parent.resolve() / file.name
        if self.work_tree and file.is_relative_to(self.work_tree):
            return decode_path(bytes(file.relative_to(self.work_tree)))
        return None

    def read_state(self, ref_patterns: Sequence[str], trunk: str | None = None) -> RepositoryState:
        """Read HEAD or the trunk, the refs that match the patterns, and all else that affects how git shows history."""
        listing, warnings = self._git.run_with_warnings("for-each-ref", "--format=%(HEAD)%(objectname) %(refname)")
        for name in re.findall(r"ignoring broken ref (.+)", decode_path(warnings)):
            # If a broken ref were skipped, it would look deleted. A remote's HEAD that points nowhere is common and
            # harmless.
            if is_indexed(name, ref_patterns) and not name.endswith("/HEAD"):
                raise GitError(f"the ref {name} is broken", "Restore it from `git reflog`, or delete it.")
        targets, replacements, listed = {}, {}, {}
        for line in decode_path(listing).split("\n")[:-1]:
            target, name = line[1:].split(" ", 1)
            listed[name] = target
            if line[0] == "*":  # Taken from the same listing, HEAD cannot disagree with its branch.
                targets["HEAD"] = target
            if name.startswith(_REPLACE):
                replacements[name.removeprefix(_REPLACE)] = target
            elif is_indexed(name, ref_patterns):
                targets[name] = target
        if trunk:
            targets["HEAD"] = listed[trunk := find_trunk(trunk, listed)]
        elif "HEAD" not in targets and (detached := self._git.run("rev-parse", "--revs-only", "HEAD")):
            targets["HEAD"] = detached.decode().strip()
        refs, config, boundary = self._peel(targets), self._list_config(), self._read_shallow()
        self._last_config.update(config)  # `_sharing` reads this, which saves running git again.
        mailmap = self._read_mailmap(dict(config), refs.get("HEAD"), trunk)
        ignore_files = self._read_ignore_files(config, refs.get("HEAD"), trunk)
        return RepositoryState(refs, replacements, boundary, mailmap, ignore_files, trunk)

    def files_of_trunk(self, trunk: str | None, paths: Sequence[str]) -> dict[str, bytes | None]:
        """Return the trunk's content of each path that differs in the checkout, or None where the trunk lacks it.

        Callers use this content instead of the work tree's, so that checking out another branch changes no answer. If
        the two commits agree on a path, it is left out, so uncommitted edits and untracked files still count.
        """
        if not trunk:
            return {}
        tip, checked_out = self._git.look_up([f"{trunk}^{{commit}}", "HEAD"])
        checked_out = checked_out if self.work_tree else None
        if not tip or tip == checked_out:
            return {}
        from gitledger.git.lookups import find_blobs  # Slow to import.

        found: dict[str, bytes | None] = {}
        with (
            self.temporary_sealed_git() as git,
            suppress(GitError),
        ):  # A partial clone may lack the trunk's tree or blobs.
            wanted, present = (find_blobs(git, commit, paths) if commit else {} for commit in (tip, checked_out))
            for path in (path for path in paths if wanted.get(path) != present.get(path)):
                found[path] = git.run("cat-file", "blob", wanted[path]) if path in wanted else None
        return found

    def read_grafts(self) -> RepositoryState:
        """Read only what alters git's view of the graph: replacements and the shallow boundary."""
        listing = self._git.run("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", _REPLACE).decode().split()
        return RepositoryState({}, dict(zip(listing[::2], listing[1::2], strict=True)), self._read_shallow())

    def seal(self, state: RepositoryState, folder: Path) -> SealedGit:
        """Create a `SealedGit` in a folder, which reads this repository's objects and nothing else of it."""
        return SealedGit(folder, Seal(self.common_dir / "objects", self.object_format, state, self._sharing))

    @contextmanager
    def temporary_sealed_git(self, state: RepositoryState | None = None) -> Iterator[SealedGit]:
        """Provide a `SealedGit` in a temporary folder.

        It can safely be asked for an object that may be missing. In a partial clone itself, git would fetch the object
        or fail.
        """
        with tempfile.TemporaryDirectory(prefix="gitledger-") as folder:
            yield self.seal(state or RepositoryState(), Path(folder))

    def present(self, object_ids: Sequence[str]) -> set[str]:
        """Return those of the objects that the repository has."""
        if not object_ids:
            return set()
        with self.temporary_sealed_git() as git:
            return set(filter(None, git.look_up(object_ids)))

    def resolve(self, revision: str) -> str:
        """Return the commit that a revision such as `v1.0` or `HEAD~3` names."""
        try:
            answer = self._git.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except GitError as error:
            raise QueryError(f"unknown revision {revision!r}", "Name a branch, tag or commit.") from error
        return answer.decode().strip()

    def is_partial(self) -> bool:
        """Tell whether it is a partial clone, which may lack objects that a remote has."""
        return any(key.endswith(".promisor") and value == "true" for key, value in self._list_config())

    def has_refs_to_fetch(self) -> bool:
        """Tell whether any remote has a fetch refspec, without which a fetch moves no ref."""
        return any(key.startswith("remote.") and key.endswith(".fetch") for key, _ in self._list_config())

    def has_sparse_index(self) -> bool:
        """Tell whether the index is sparse, and so may list a whole folder instead of its files."""
        return self._read_config().get("index.sparse") == "true"

    def filters(self) -> set[str]:
        """Return the sections of git's configuration that define a filter, such as `filter.lfs`."""
        return {key.rpartition(".")[0] for key, _ in self._list_config() if key.startswith("filter.")}

    def origin_url(self) -> str:
        """Return the address of the remote `origin`, or an empty string."""
        return decode_text(os.fsencode(self._read_config().get("remote.origin.url", "")))

    def rewritten_url(self, url: str) -> str:
        """Return an address as git uses it, after `url.BASE.insteadOf`. Nothing is contacted."""
        try:
            return decode_text(self._git.run("ls-remote", "--get-url", "--end-of-options", url)).strip()
        except GitError:
            return url

    def objects_stamp(self) -> str:
        """Return the latest modification time in the object folders, which changes when objects arrive."""
        own, latest = self.common_dir / "objects", 0
        alternates = own / "info" / "alternates"
        borrowed = os.fsdecode(alternates.read_bytes()).splitlines() if alternates.exists() else []
        for entry in chain.from_iterable((own / folder).glob("*") for folder in (".", *borrowed)):
            with suppress(FileNotFoundError):  # A repack removes folders.
                latest = max(latest, entry.stat().st_mtime_ns)
        return str(latest)

    def _peel(self, targets: Mapping[str, str]) -> dict[str, str]:
        """Resolve each ref's target to a commit. A tag of something else, such as a blob, is left out."""
        known = self._commits_by_target  # Objects never change, so a daemon peels each tag once.
        for target in known.keys() - set(targets.values()):
            del known[target]
        new = {target: name for name, target in targets.items() if target not in known}
        commits = self._git.look_up([f"{target}^{{commit}}" for target in new])
        for (target, name), commit in zip(new.items(), commits, strict=True):
            if not commit and not self.present([target]):
                cause = f"{name} points to {target}, which the repository lacks"
                raise VanishedCommitError(cause, "Fetch it again or delete the ref; `git fsck` tells more.")
            known[target] = commit
        return {name: commit for name, target in targets.items() if (commit := known[target])}

    def _read_shallow(self) -> frozenset[str]:
        return frozenset(_read_if_there(self.common_dir / "shallow").decode().split())

    def _read_config(self) -> dict[str, str]:
        """Return the last value of each key of git's configuration."""
        return dict(self._list_config())

    def _list_config(self) -> list[tuple[str, str]]:
        """Return each key and value of git's configuration, in order. A key with no value is true."""
        entries = os.fsdecode(self._git.run("config", "--list", "-z")).split("\0")
        return [(key, value if newline else "true") for key, newline, value in (e.partition("\n") for e in entries)]

    def _read_ignore_files(
        self, config: Sequence[tuple[str, str]], head: str | None, trunk: str | None
    ) -> dict[str, str | None]:
        """Read what `blame.ignoreRevsFile` names. An empty value drops the files before it, as in git."""
        files: dict[str, str | None] = {}
        for value in (value for key, value in config if key == "blame.ignorerevsfile"):
            name = value.removeprefix(":(optional)")
            if not name:
                files.clear()
            elif (text := self._read_ignore_file(name, head, trunk)) is not None or name == value:
                files[decode_path(os.fsencode(name))] = text
        return files

    def _read_ignore_file(self, name: str, head: str | None, trunk: str | None) -> str | None:
        """Return a file's text from the work tree. If it is missing or the trunk's differs, read it from `head`."""
        path = self._configured_path(name)
        is_another_version = (in_tree := self.path_in_tree(path)) and self.files_of_trunk(trunk, [in_tree])
        if path.is_file() and not is_another_version:
            return decode_text(path.read_bytes())
        return decode_text(self._read_blob(f"{head}:{name}")) or None if head else None

    def _configured_path(self, name: str) -> Path:
        # Unlike `Path.expanduser`, this does not fail on `~name` for an unknown user.
        return (self.work_tree or self.git_dir) / os.path.expanduser(name)  # noqa: PTH111

    def _read_mailmap(self, config: Mapping[str, str], head: str | None, trunk: str | None) -> bytes:
        """Join `.mailmap`, `mailmap.blob` and `mailmap.file` in git's order, so that a later line wins as in git."""
        parts = []
        if self.work_tree and (of_trunk := self.files_of_trunk(trunk, [".mailmap"])):
            parts.append(of_trunk[".mailmap"] or b"")
        elif self.work_tree and not (self.work_tree / ".mailmap").is_symlink():
            parts.append(_read_if_there(self.work_tree / ".mailmap"))
        if blob := config.get("mailmap.blob", f"{head}:.mailmap" if head and not self.work_tree else None):
            parts.append(self._read_blob(blob))
        if file := config.get("mailmap.file"):
            parts.append(_read_if_there(self._configured_path(file)))
        return b"\n".join(parts)

    def _read_blob(self, name: str) -> bytes:
        """Return the content of a blob such as `main:.mailmap`, or nothing if there is none."""
        revision, colon, path = name.partition(":")
        [root] = self._git.look_up([revision])
        with self.temporary_sealed_git() as git:
            [blob] = git.look_up([f"{root}{colon}{path}"]) if root else [None]
            return git.run("cat-file", "-p", blob) if blob else b""

    @cached_property
    def _sharing(self) -> Sharing:
        return Sharing.parse((self._last_config or self._read_config()).get("core.sharedrepository", "umask"))

    @property
    def _git(self) -> Git:
        return git_in(self.git_dir, "--git-dir=.")


def _read_if_there(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def is_indexed(name: str, patterns: Sequence[str]) -> bool:
    """Tell whether a ref matches the setting `refs`. `main`, `refs/tags` and `origin/release-*` are all patterns."""
    if name == "HEAD" or name.startswith(_NEVER_INDEXED):
        return name == "HEAD"
    return bool(_compile_ref_patterns(tuple(patterns)).match(f"{name}/"))


@cache
def _compile_ref_patterns(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """Make one expression of all patterns, because every command matches every ref against them."""
    globs = (
        f"{namespace}{pattern.rstrip('/')}/*"
        for namespace in _NAMESPACES
        for pattern in patterns
        if not (namespace and pattern.startswith("refs/"))
    )
    return re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)")

"""Where a repository's ledgers are. Each work tree has its own."""

from contextlib import suppress
from pathlib import Path

from gitledger.git.repository import Repository


def default_ledger_path(git_dir: Path) -> Path:
    """Return where a repository, or one of its work trees, keeps its ledger."""
    return git_dir / "gitledger" / "ledger.duckdb"


def ledger_at(path: Path) -> Path:
    """Return the ledger in the folder or repository at a path, or if there is none, the path itself."""
    inside = (default_ledger_path(git_dir) for git_dir in (path / ".git", path, path.parent))
    return next((each for each in inside if each.is_relative_to(path) and each.exists()), path)


def sibling_ledgers(repository: Repository) -> list[Path]:
    """Return the ledgers of the repository's other work trees, the most recently updated first."""
    git_dirs = {repository.common_dir, *repository.common_dir.glob("worktrees/*")} - {repository.git_dir}
    times = {}
    for ledger in map(default_ledger_path, git_dirs):
        with suppress(OSError):
            times[ledger] = ledger.stat().st_mtime
    return sorted(times, key=times.__getitem__, reverse=True)

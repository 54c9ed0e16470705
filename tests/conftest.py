import os
import shutil
import tempfile
from collections import deque
from contextlib import ExitStack
from pathlib import Path

import duckdb
import pytest
from hypothesis import HealthCheck, settings

from gitledger.store.generations import is_generation
from gitledger.store.opening import open_for_reading
from tests.daemon import Daemon
from tests.support import Repo, wait_until

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """Start the state machine first. It is by far the longest test, so a late start would leave other cores idle."""
    items.sort(key=lambda item: item.path.name != "test_invariants.py")


@pytest.fixture(scope="session", autouse=True)
def sealed_room(tmp_path_factory):
    """No user's configuration, a fixed zone, and no repository around the temporary folders."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GIT_")]:
            patch.delenv(name)
        settings_file = tmp_path_factory.mktemp("home") / "gitconfig"
        settings_file.write_text("[maintenance]\nauto = false\n")  # Else each commit starts a second process.
        patch.setenv("GIT_CONFIG_GLOBAL", str(settings_file))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("TZ", "UTC")
        yield


@pytest.fixture(autouse=True)
def lingering_connection(request, monkeypatch):
    """Keep the generation that was last read open, as a notebook would, so that DuckDB need not load it again.

    That would hide damage to the file, and so the tests of the store do without.
    """
    held = deque(maxlen=1)

    def open_and_hold(path):
        connection = open_for_reading(path)
        if is_generation(path.resolve()):
            held.append(duckdb.connect(path, read_only=True))
        return connection

    if request.path.parent.name != "store":
        monkeypatch.setattr("gitledger.store.open_for_reading", open_and_hold)
    yield
    held.clear()


@pytest.fixture
def unindexed_repo(tmp_path):
    return Repo.create(tmp_path / "repo")


@pytest.fixture(scope="session")
def empty_ledger_folder(sealed_room, tmp_path_factory):
    ledger = Repo.create(tmp_path_factory.mktemp("empty") / "repo").ledger
    ledger.update()
    return ledger.path.parent


@pytest.fixture
def repo(unindexed_repo, empty_ledger_folder):
    """An empty repository with an empty ledger. Installing the views would take most of a small test's time."""
    shutil.copytree(empty_ledger_folder, unindexed_repo.path / ".git/gitledger", symlinks=True)
    return unindexed_repo


@pytest.fixture(scope="session")
def deep_ledger_folder(sealed_room, tmp_path_factory):
    ledger = Repo.create(tmp_path_factory.mktemp("deep") / "repo").ledger
    ledger.update(layers=["lines", "functions"])
    return ledger.path.parent


@pytest.fixture
def deep_repo(unindexed_repo, deep_ledger_folder):
    """The same with the deep layers."""
    shutil.copytree(deep_ledger_folder, unindexed_repo.path / ".git/gitledger", symlinks=True)
    return unindexed_repo


@pytest.fixture(scope="module")
def shared_repo(tmp_path_factory):
    """One repository for a module whose tests only read it."""
    return Repo.create(tmp_path_factory.mktemp("shared") / "repo")


@pytest.fixture
def watch(tmp_path):
    """Start the daemon, or another command that goes on. By default, wait for its first line."""
    with ExitStack() as stack:

        def start(repo, *options, command="watch", wait=True, env=None):
            daemon = Daemon(repo, Path(tempfile.mkdtemp(dir=tmp_path)), [command, *options], env)
            stack.enter_context(daemon.process)
            stack.callback(daemon.process.kill)
            if wait:
                wait_until(daemon.lines)
            return daemon

        yield start

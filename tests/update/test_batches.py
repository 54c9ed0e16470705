"""Commits are judged in batches of a bounded size, so that a large history needs little memory."""

from contextlib import contextmanager
from itertools import chain
from unittest import mock

import pytest

from gitledger.update import deriving
from gitledger.update.worker import Worker
from tests.support import assert_equals_fresh_index


@contextmanager
def judged_batches(monkeypatch, size):
    """Make the batches small, and collect the commits that each gives to the rules."""
    batches, derive_rows = [], deriving.derive_rows

    def derive_and_note(functions, commits, files):
        batches.append([commit[0] for commit in commits])
        return derive_rows(functions, commits, files)

    with monkeypatch.context() as patch:
        patch.setattr(deriving, "BATCH_SIZE", size)
        patch.setattr(deriving, "FEW_COMMITS", 1)
        patch.setattr(deriving, "derive_rows", derive_and_note)
        yield batches


@pytest.mark.parametrize(
    ("body", "file_count", "largest_batch"),
    [("", 1, 10), ("", 9, 2), ("word " * 400, 1, 2)],
    ids=["small commits", "many files", "long messages"],
)
def test_larger_commits_make_shorter_batches_and_the_same_rows(repo, monkeypatch, body, file_count, largest_batch):
    repo.import_commits(
        [
            (f"Fix crash {number}\n\n{body}", {f"{file}.c": b"%d\n" % number for file in range(file_count)})
            for number in range(24)
        ]
    )
    with judged_batches(monkeypatch, size=20) as batches:
        repo.ledger.update(processes=False)
    assert max(map(len, batches)) == largest_batch
    assert sum(map(len, batches)) == 24
    assert_equals_fresh_index(repo)


def test_a_batched_update_judges_only_what_arrived_and_a_rebuild_judges_all(repo, monkeypatch):
    commits = [(f"Fix crash {number}", {"app.c": b"%d\n" % number}) for number in range(8)]
    repo.import_commits(commits[:3])
    repo.ledger.update()
    repo.import_commits(commits[3:])
    hashes = repo.git("rev-list", "--reverse", "HEAD").split()
    with judged_batches(monkeypatch, size=4) as batches:
        repo.ledger.update(processes=False)
    assert len(batches) > 1
    assert sorted(chain(*batches)) == sorted(hashes[3:])
    with judged_batches(monkeypatch, size=4) as batches:
        repo.ledger.update(rebuild=True, processes=False)
    assert len(batches) > 1
    assert sorted(chain(*batches)) == sorted(hashes)
    assert_equals_fresh_index(repo)


def test_processes_derive_the_rows_that_this_one_does(unindexed_repo, monkeypatch):
    asked = []

    def ask_and_note(worker, *request, ask=Worker.ask):
        asked.append(worker)
        return ask(worker, *request)

    for _ in ("a first index", "an update"):
        unindexed_repo.import_commits([(f"Fix crash {n}", {"app.c": b"%d\n" % n}) for n in range(150)])
        with monkeypatch.context() as patch:
            patch.setattr(deriving, "BATCH_SIZE", 50)
            patch.setattr(Worker, "ask", ask_and_note)
            assert unindexed_repo.ledger.update(jobs=2).commits_added == 150
    assert len(set(asked)) == 4 < len(asked)
    assert_equals_fresh_index(unindexed_repo)


def test_a_large_ledger_gets_all_cores_only_for_work_on_whole_tables(repo, monkeypatch):
    def uses_all_cores():
        with mock.patch("gitledger.store.database.Database.use_all_cores") as use_all_cores:
            repo.ledger.update()
        return use_all_cores.called

    monkeypatch.setattr("gitledger.store.database._BYTES_FOR_ONE_THREAD", 0)
    repo.commit()
    repo.ledger.update()
    repo.commit()
    assert not uses_all_cores()
    repo.git("reset", "--hard", "HEAD~1")
    assert uses_all_cores()
    repo.git("tag", "v1.0")
    assert uses_all_cores()

"""Commits are judged in batches of a bounded size, so that a large history fits in DuckDB's memory."""

from contextlib import contextmanager
from itertools import chain

import pytest

from gitledger.store.database import Database
from gitledger.topics import derivation
from tests.support import assert_equals_fresh_index


@contextmanager
def judged_batches(monkeypatch, size):
    """Make the batches small, and collect the commits that each gives to the rules for fixes."""
    batches, run = [], Database.run

    def run_and_note(database, name, **parameters):
        if name.endswith("verdicts.add"):
            batches.append(parameters["hashes"])
        run(database, name, **parameters)

    with monkeypatch.context() as patch:
        patch.setattr(derivation, "_BATCH_SIZE", size)
        patch.setattr(derivation, "FEW_COMMITS", 1)
        patch.setattr("gitledger.update.indexer.FEW_COMMITS", 1)
        patch.setattr(Database, "run", run_and_note)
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
        repo.ledger.update()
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
        repo.ledger.update()
    assert len(batches) > 1
    assert sorted(chain(*batches)) == sorted(hashes[3:])
    with judged_batches(monkeypatch, size=4) as batches:
        repo.ledger.update(rebuild=True)
    assert len(batches) > 1
    assert sorted(chain(*batches)) == sorted(hashes)
    assert_equals_fresh_index(repo)


def test_what_does_not_fit_under_the_cap_is_derived_without_it(unindexed_repo, monkeypatch, caplog):
    caplog.set_level("INFO", "gitledger")
    for _ in ("a first index", "an update"):
        caplog.clear()
        unindexed_repo.import_commits([(f"Fix crash {n}", {"app.c": b"%d\n" % n}) for n in range(150)])
        with monkeypatch.context() as patch:
            patch.setattr("gitledger.store.database._MEGABYTES_PER_THREAD", 0.01)
            assert unindexed_repo.ledger.update().commits_added == 150
        assert "deriving again" in caplog.text
    assert_equals_fresh_index(unindexed_repo)

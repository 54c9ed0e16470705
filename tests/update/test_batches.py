"""Commits are judged in batches of a bounded size, so that a large history fits in DuckDB's memory."""

import pytest

from gitledger.store.database import Database
from gitledger.topics import derivation
from tests.support import assert_equals_fresh_index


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
    batches, run = [], Database.run

    def run_and_note(database, name, **parameters):
        if name.endswith("verdicts.add"):
            batches.append(parameters["hashes"])
        run(database, name, **parameters)

    with monkeypatch.context() as patch:
        patch.setattr(derivation, "_BATCH_SIZE", 20)
        patch.setattr(derivation, "FEW_COMMITS", 1)
        patch.setattr("gitledger.update.indexer.FEW_COMMITS", 1)
        patch.setattr(Database, "run", run_and_note)
        repo.ledger.update()
    assert max(map(len, batches)) == largest_batch
    assert sum(map(len, batches)) == 24
    assert_equals_fresh_index(repo)

"""Reading one shard of commits into batches of rows. This runs in a thread or in a worker process."""

from collections.abc import Generator, Sequence
from pathlib import Path

from attrs import frozen

from gitledger.catalog import Layer
from gitledger.config import Config
from gitledger.git.blobs import BlobReader
from gitledger.git.commits import read_commits
from gitledger.git.records import Detail
from gitledger.git.sealed import Seal, SealedGit
from gitledger.rows import FactRows
from gitledger.topics.extraction import Readers, load_extractors
from gitledger.topics.files.content import describe_content

_BATCH_ROWS = 12_000
_TEXT_BYTES_THAT_COUNT_AS_A_FILE = 4096
_BATCHES_PER_REMAINING_COMMITS = 8
_FEWEST_COMMITS_IN_A_BATCH = 100


@frozen
class Shard:
    """A run of consecutive commits, split into non-merges and merges, and the layers that must read them."""

    layers: Sequence[Layer]
    ordinary: list[str]
    merges: list[str]
    commits_left: int
    """About how many commits the whole update has yet to read when this shard starts."""
    jobs: int

    def is_full(self, batch: FactRows, commits_read: int) -> bool:
        """Tell whether to hand a batch over to be saved.

        Each save has a fixed cost, which favours large batches, and a kill loses the batches under way, which favours
        small ones. So a batch holds a fixed share of the commits that are left: batches start large and shrink. That
        saves 5% of the time of a first index of tokio.
        """
        share = (self.commits_left - commits_read * self.jobs) // _BATCHES_PER_REMAINING_COMMITS
        return batch.size >= _BATCH_ROWS or len(batch.hashes) >= max(share, _FEWEST_COMMITS_IN_A_BATCH)


def read_shard(git: SealedGit, config: Config, shard: Shard) -> Generator[FactRows, None, None]:
    """Read each commit once, in the highest detail that any of the shard's layers needs."""
    details = {layer.detail for layer in shard.layers}
    describe = describe_content if Detail.PATCHES in details else None
    with BlobReader(git) as blobs:
        extractors, batch_extractors = load_extractors(shard.layers, Readers(git, blobs, config))
        rows, held, held_files = FactRows(shard.layers), [], 0
        for count, commit in enumerate(read_commits(git, shard.ordinary, shard.merges, max(details), describe), 1):
            for extract in extractors:
                extract(commit, rows)
            rows.hashes.append(commit.header.hash)
            if batch_extractors:
                held.append(commit)
                held_files += len(commit.changes or ()) + commit.text_size // _TEXT_BYTES_THAT_COUNT_AS_A_FILE
            is_last = count == len(shard.ordinary) + len(shard.merges)
            if is_last or shard.is_full(rows, count) or held_files >= _BATCH_ROWS:
                for extract_batch in batch_extractors:
                    extract_batch(held, rows)
                yield rows
                rows, held, held_files = FactRows(shard.layers), [], 0


def read_shard_in_worker(folder: Path, seal: Seal, config: Config, shard: Shard) -> Generator[FactRows, None, None]:
    """Read a shard in a worker process. It needs its own `SealedGit`, which writes stand-ins for missing objects."""
    own_folder = folder / f"shard-{shard.commits_left}"
    git = SealedGit(own_folder, seal)
    seal.sharing.apply(own_folder, *own_folder.rglob("*"))
    yield from (rows.pack() for rows in read_shard(git, config, shard))

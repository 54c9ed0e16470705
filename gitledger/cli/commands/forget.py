"""`gitledger forget`."""

from collections.abc import Iterator

from gitledger.cli import program
from gitledger.cli.options import LedgerOptions, ledger_options, output_options
from gitledger.records import Forgotten
from gitledger.render.output import Output
from gitledger.render.values import counted, some_of
from gitledger.update.places import sibling_ledgers

_MOST_NAMED = 10


@program.command()
@output_options
@ledger_options
def forget(options: LedgerOptions, output: Output) -> None:
    """Erase all that the ledger has of commits that no ref reaches."""
    session = options.session()
    ledger = session.ledger()
    session.update(ledger, must_wait=True)  # It shows its progress, and says if it has to wait.
    forgotten = ledger.forget()
    if output.is_for_people:
        output.lines(_lines(forgotten))
    else:
        output.records(Forgotten, [forgotten])
    for other in sibling_ledgers(ledger.repository):
        output.warn(f"another work tree has a ledger of its own, so run this there too: {other}")


def _lines(done: Forgotten) -> Iterator[str]:
    if done.hashes:
        commits = some_of([commit[:7] for commit in done.hashes], _MOST_NAMED)
        yield f"Forgot {counted(len(done.hashes), 'commit')} that no ref reaches: {commits}"
        versions = counted(done.entity_version_count, "version of an entity", "versions of entities")
        changes = counted(done.file_change_count, "file change")
        yield f"Erased {counted(len(done.hashes), 'message')}, {changes} and {versions}"
    else:
        yield "Nothing to forget: a branch, a tag or HEAD reaches every commit that the ledger has"
    if done.event_count:
        yield f"Erased the text of {counted(done.event_count, 'event')}"
    yield f"Wrote the ledger afresh, and deleted {some_of(list(done.removed_files), _MOST_NAMED)}"

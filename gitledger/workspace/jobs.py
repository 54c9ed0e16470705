"""The jobs for one repository. Each may run more than once, and in any process that sees the same files."""

import filecmp
from collections.abc import Sequence
from pathlib import Path

from gitledger import catalog, sqlfiles
from gitledger.errors import WorkspaceError
from gitledger.ledger import Ledger
from gitledger.records import Column
from gitledger.store.position import read_position
from gitledger.update.agenda import Request
from gitledger.workspace.dataset import DataSet, RepoRecord, fingerprint_of
from gitledger.workspace.schema import ViewSchema
from gitledger.workspace.survey import Member, generation_of, stamp_of

_GIT_PROCESSES = 2  # Other repositories keep the other cores busy.


def index_repository(member: Member, config: Path | None, request: Request, definitions: str) -> RepoRecord:
    """Update a repository's ledger, and return a new entry for it, which lists no written views yet."""
    if definitions != catalog.definitions_digest():
        raise WorkspaceError("the worker has another version of gitledger", "Install the same one everywhere.")
    ledger = Ledger(member.folder, db=member.ledger, config=config)
    objects_stamp = ledger.repository.objects_stamp()
    ledger.update(
        jobs=_GIT_PROCESSES,
        rebuild=request.rebuild,
        layers=request.add_layers,
        without=request.drop_layers,
        processes=False,
        trunk=request.trunk,
    )
    # This is read before the ledger is opened. If another update comes between, it is too old, which only makes the
    # next run repeat the job.
    generation = generation_of(ledger.path)
    with ledger.open() as opened:
        database = opened.database
        position = read_position(database)
        return RepoRecord(
            member.name,
            str(member.folder),
            ledger=str(ledger.path),
            generation=generation,
            stamp=stamp_of(position),
            objects_stamp=objects_stamp if position.missing_objects else "",
            layers=sorted(position.layers),
            commit_count=database.value("workspace.commit_count"),
            is_shallow=opened.is_shallow(),
            people=[list(row) for row in database.rows("workspace.people")],
            agents=database.column("workspace.agents"),
            trunk=position.trunk,
        )


def write_views(
    data_set: DataSet, name: str, file: str, views: Sequence[ViewSchema], renames: dict[str, str]
) -> dict[str, list[str | int]]:
    """Write a repository's partitions of some views, and return their fingerprints. A failed query changes none."""
    drafts = {each.name: data_set.new_draft() for each in views}
    ledger = Ledger(db=file)
    # `connect` fails if the ledger is gone, where `reading` would index it anew.
    with ledger.store.connect(), ledger.reading() as database:
        database.run("workspace.set_renames", renames=renames)
        for each in views:
            placeholders = {"view": each.name, "columns": ",".join(map(_stored_form, each.columns))}
            database.run_template("workspace.write_view", placeholders, path=str(drafts[each.name]))
    for view, draft in drafts.items():
        if (target := data_set.partition(view, name)).exists() and filecmp.cmp(draft, target, shallow=False):
            draft.unlink()
        else:
            data_set.publish(draft, target)
    return {view: fingerprint_of(data_set.partition(view, name)) for view in drafts}


def _stored_form(column: Column) -> str:
    """Return the expression that gives a column as the files hold it."""
    form = "renamed" if column.column == "person" else "seconds" if column.type == "INTERVAL" else "column"
    return sqlfiles.query(f"workspace.{form}").format(column=column.column)

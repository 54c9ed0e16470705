"""`gitledger fixes`."""

import posixpath
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from attrs import astuple, fields_dict
from typer import BadParameter, Option

from gitledger.cli import console
from gitledger.cli.console import counted
from gitledger.cli.options import Author, OutputOptions, ReadingOptions, WindowOptions, check_destination
from gitledger.cli.workspaces import WorkspacePath, open_workspace, workers
from gitledger.progress_log import ProgressLog
from gitledger.questions.fixes import FixFilters, fix_candidates, scanned_commits
from gitledger.records import FixCandidate, PatchedFix
from gitledger.result import Result

if TYPE_CHECKING:
    from gitledger.workspace import Workspace
    from gitledger.workspace.fixes import RepoFix


def fixes(
    options: ReadingOptions,
    output: OutputOptions,
    period: WindowOptions,
    author: Author = None,
    path: Annotated[str | None, Option(help="Only fixes to this file, folder or glob, through renames.")] = None,
    confidence: Annotated[float, Option(min=0, max=1, help="At least this confidence; 0.8 is high.")] = 0,
    head: Annotated[bool, Option("--head", help="Only fixes that HEAD reaches.")] = False,
    missing_from: Annotated[str | None, Option(metavar="REF", help="Only fixes with no copy on this ref.")] = None,
    limit: Annotated[int | None, Option(min=0, max=10**9, help="Only the newest so many.")] = None,
    patch: Annotated[bool, Option("--patch", help="Add the patches of the implementation and the tests.")] = False,
    progress: Annotated[Path | None, Option(metavar="FILE", help="Append progress as JSON lines.")] = None,
    workspace: WorkspacePath = None,
) -> None:
    """List every bug-fix candidate, with its reason."""
    if workspace:
        if progress:
            raise BadParameter("--progress follows one repository, so it does not go with -W")
        filters = FixFilters([posixpath.normpath(path)] if path else (), confidence, head, missing_from, limit)
        many, update = open_workspace(options, workspace), not options.no_update
        with workers() as executor, console.progress_bar(console.REPOSITORIES) as bar:
            across = many.fixes(period.window(author), filters, executor=executor, update=update, progress=bar)
        _write_across(output, many, across, patch=patch)
        return
    ledger = options.ledger()
    log = ProgressLog(check_destination(ledger, progress)) if progress else None
    if log and not ledger.store.exists() and not options.no_update:
        log.start()  # The first index is the long part of the walk.
    with options.reading(ledger) as database:
        window = ledger.resolve(database, period.window(author))
        filters = FixFilters(ledger.paths_for(path) if path else (), confidence, head, missing_from, limit)
        found = fix_candidates(database, window, filters, ledger.ask_git)
        if log:
            log.report(scanned_commits(database, window, head_only=head), found)
        if patch:
            from gitledger.patching import with_patches  # Slow to import.

            _write_patched(output, with_patches(ledger.repository, database, found))
        else:
            output.write_records(FixCandidate, found, _fix_table)
    console.note(_summary(found))


def _write_across(output: OutputOptions, workspace: "Workspace", found: "Sequence[RepoFix]", *, patch: bool) -> None:
    """Print a workspace's fixes, with `repo` in front."""
    repos, candidates = [repo for repo, _ in found], [fix for _, fix in found]
    if patch:
        runs = groupby(found, key=lambda each: each[0])
        patched = (fix for repo, run in runs for fix in workspace.ledger(repo).patches([fix for _, fix in run]))
        _write_patched(output, patched, repos)
    elif output.is_for_people:
        output.write(_with_repos(repos, _fix_table(candidates)))
    else:
        output.write(_with_repos(repos, Result(list(fields_dict(FixCandidate)), map(astuple, candidates))))
    console.note(f"{_summary(candidates)}, in {counted(len(set(repos)), 'repository', 'repositories')}")


def _with_repos(repos: Sequence[str] | None, result: Result) -> Result:
    if repos is None:
        return result
    return Result(["repo", *result.columns], ((repo, *row) for repo, row in zip(repos, result.rows, strict=True)))


def _summary(found: Sequence[FixCandidate]) -> str:
    keys, on_head = {fix.fix_key for fix in found}, {fix.fix_key for fix in found if fix.on_head}
    copies = f" and {counted(len(found) - len(keys), 'copy', 'copies')}" if len(found) > len(keys) else ""
    return f"{counted(len(keys), 'fix', 'fixes')}{copies}, {len(keys - on_head):,} not on HEAD"


def _write_patched(output: OutputOptions, found: Iterable[PatchedFix], repos: Sequence[str] | None = None) -> None:
    """Write each fix as soon as git has given its patches. They would not fit a table, so people get plain text."""
    if not output.is_for_people:
        output.write(_with_repos(repos, Result(list(fields_dict(PatchedFix)), map(astuple, found))))
        return
    for number, fix in enumerate(found):
        repo = f"{repos[number]}  " if repos else ""
        console.show([f"{repo}{fix.hash[:7]}  {fix.subject}", ""])
        for name, text in (("patch", fix.patch), ("test_patch", fix.test_patch)):
            console.show(
                [f"{name}:", *("(unknown)\n" if text is None else text or "(none)\n").expandtabs().split("\n")]
            )


def _fix_table(found: Sequence[FixCandidate]) -> Result:
    rows = [(fix.hash[:7], fix.date and fix.date.date(), fix.subject, fix.reason, fix.confidence) for fix in found]
    return Result(["hash", "date", "subject", "reason", "conf"], rows)

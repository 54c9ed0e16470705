"""Fixes as they are printed."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from attrs import fields_dict

from gitledger.records import Result
from gitledger.render.output import Output
from gitledger.render.values import counted
from gitledger.topics.fixes.questions import FixCandidate, MissingFix, PatchedFix

_ANSWERS = {True: "yes", False: "no", None: "unknown"}
_LAST_COLUMNS = ("is_fix", "fix_chance", "reverts")


def write_fixes(
    output: Output,
    found: Sequence[FixCandidate],
    patched: Iterable[PatchedFix] | None = None,
    repos: Sequence[str] | None = None,
) -> None:
    """Write fixes, and a note that counts them.

    `patched` yields the same fixes with their patches, and `repos` has the repository of each fix.
    """
    missing = [fix for fix in found if isinstance(fix, MissingFix)]
    kind = MissingFix if missing else FixCandidate
    if patched is not None and output.is_for_people:
        _write_patches(output, patched, repos)
    elif patched is not None:
        output.rows(_with_repos(repos, _as_rows(PatchedFix, patched)))
    else:
        output.rows(_with_repos(repos, _table(found) if output.is_for_people else _as_rows(kind, found)))
    output.note(_summary(found, missing, repos))


def _summary(found: Sequence[FixCandidate], missing: Sequence[MissingFix], repos: Sequence[str] | None) -> str:
    keys, on_head = {fix.fix_key for fix in found}, {fix.fix_key for fix in found if fix.on_head}
    fix_count = len({fix.fix_key for fix in found if fix.is_fix})
    others = f", {len(keys) - fix_count:,} more that may mend a bug" * (len(keys) > fix_count)
    copies = f" and {counted(len(found) - len(keys), 'copy', 'copies')}" if len(found) > len(keys) else ""
    places = "" if repos is None else f", in {counted(len(set(repos)), 'repository', 'repositories')}"
    applying = f", {len({fix.fix_key for fix in missing if fix.applies}):,} whose code is on the ref" * bool(missing)
    return (
        f"{counted(fix_count, 'fix', 'fixes')}{others}{copies}, {len(keys - on_head):,} not on HEAD{applying}{places}"
    )


def _as_rows(kind: type[FixCandidate], found: Iterable[FixCandidate]) -> Result:
    """Return the fixes as rows. The columns that matter only for `--all` come last."""
    columns = sorted(fields_dict(kind), key=_LAST_COLUMNS.__contains__)
    return Result(columns, map(attrgetter(*columns), found))


def _with_repos(repos: Sequence[str] | None, result: Result) -> Result:
    if repos is None:
        return result
    return Result(["repo", *result.columns], ((repo, *row) for repo, row in zip(repos, result.rows, strict=True)))


def _write_patches(output: Output, found: Iterable[PatchedFix], repos: Sequence[str] | None) -> None:
    """Write each fix as soon as git has given its patches. They would not fit a table, so people get plain text."""
    for number, fix in enumerate(found):
        repo = f"{repos[number]}  " if repos else ""
        output.lines([f"{repo}{fix.hash[:7]}  {fix.subject}", f"reverts cleanly: {_ANSWERS[fix.reverts_cleanly]}"])
        output.lines([""] if fix.applies is None else [f"applies: {_ANSWERS[fix.applies]}", ""])
        for name, text in (("patch", fix.patch), ("test_patch", fix.test_patch)):
            output.lines([f"{name}:"])
            output.patch("(unknown)\n" if text is None else text or "(none)\n")
            output.lines([""])


def _table(found: Sequence[FixCandidate]) -> Result:
    rows = [(fix.hash[:7], fix.date and fix.date.date(), fix.subject, fix.reason, fix.confidence) for fix in found]
    columns = ["hash", "date", "subject", "reason", "conf"]
    if answers := [_ANSWERS[fix.applies] for fix in found if isinstance(fix, MissingFix)]:
        return Result([*columns, "applies"], [(*row, answer) for row, answer in zip(rows, answers, strict=True)])
    return Result(columns, rows)

"""The laws that a commit is a fix everywhere or nowhere, and that all else about its verdict agrees."""

import re
from collections.abc import Iterator
from typing import Any

from benchmarks.answers.sample import Comparison, Sample
from gitledger import NoteEntry
from gitledger.report.content import gather

_CVE = re.compile(r"\bCVE-20\d\d-\d+\b")

_LIKELY_OR_REVERTING = """
    select hash from classifications where fix_chance >= 0.2 union select hash from fix_links where kind = 'reverts'"""


def a_commit_has_one_verdict(sample: Sample) -> Iterator[Comparison]:
    """The view, `fixes`, `show`, `notes` and the report agree on which commits are fixes, and on how sure that is."""
    fixes = dict(sample.rows("select hash, confidence from classifications where is_fix"))
    page = gather(sample.ledger)
    hashes = {place: commit for commit, place, _ in sample.ledger.database.rows("report/numbering.commits")}
    in_page = zip(page["fixes"]["commit"], page["fixes"]["confidence"], strict=True)
    yield (
        "the fixes",
        {
            "classifications": set(fixes.items()),
            "fixes": {(fix.hash, fix.confidence) for fix in sample.ledger.fixes()},
            "the report": {(hashes[place], confidence) for place, confidence in in_page},
        },
    )
    verdicts = "select hash, category, confidence, reason from classifications order by not is_fix, hash"
    for commit, *verdict in sample.pick(verdicts):
        facts = sample.show("commit", commit).facts
        shown = [facts[name] for name in ("category", "confidence", "reason")]
        yield f"the verdict on {commit}", {"classifications": verdict, "show": shown}

    # The report has notes for the newest releases only.
    on_page = dict(zip(page["releases"]["name"], page["notes"]["entries"], strict=False))
    for (name, places), notes in zip(on_page.items(), sample.ledger.notes_of_releases(list(on_page)), strict=True):
        written = [(entry.section, entry.hashes) for entry in notes.entries]
        yield f"the lines of {name}", {"notes": written, "the report": _lines(page["entries"], places, hashes)}
        for entry in notes.entries:
            yield from _verdicts_in(entry, f"{entry.hashes[0]} in {name}", fixes)


def security_fixes_are_fixes(sample: Sample) -> Iterator[Comparison]:
    """The views and `fixes --security` name the same commits. A fix whose subject git finds a CVE in has that id."""
    listed = {fix.hash: fix.advisories for fix in sample.ledger.fixes(security=True)}
    yield (
        "the security fixes",
        {
            "classifications": set(sample.column("select hash from classifications where is_security")),
            "fixes": set(sample.column("select hash from fixes where is_security or len(advisories) > 0")),
            "fixes --security": set(listed),
        },
    )
    fixes = set(sample.column("select hash from fixes"))
    for line in sample.git("log", "--all", "--no-merges", "--grep=CVE-", "--format=%H %s").split("\n"):
        commit, _, subject = line.partition(" ")
        if commit in fixes and (named := set(_CVE.findall(subject))):
            yield f"the advisories of {commit}", {"git": named, "fixes": named.intersection(listed.get(commit, ()))}


def chances_agree_with_verdicts(sample: Sample) -> Iterator[Comparison]:
    """Every commit has a `fix_chance`: the confidence of a fix, and for any other commit what that leaves of 1."""
    verdicts = "select is_fix, confidence, list(distinct fix_chance) from classifications group by all"
    for is_fix, confidence, chances in sample.rows(verdicts):
        expected = confidence if is_fix else round(1 - confidence, 2)
        what = f"the chance of {'a fix' if is_fix else 'no fix'} at {confidence}"
        yield what, {"confidence": [expected], "fix_chance": chances}


def _lines(entries: dict[str, Any], places: list[int], hashes: dict[int, str]) -> list[tuple[str, list[str]]]:
    return [(entries["section"][place], [hashes[each] for each in entries["commits"][place]]) for place in places]


def _verdicts_in(entry: NoteEntry, where: str, fixes: dict[str, float]) -> Iterator[Comparison]:
    """A line is under Fixes if all its commits are fixes, and is not if none is.

    What is graver comes first, and so does the heading under which the project itself wrote the line.
    """
    own_fixes = [commit for commit in entry.hashes if commit in fixes]
    yield f"the fixes of {where}", {"notes": entry.fixes, "fixes": own_fixes}
    if (
        not entry.written_in
        and entry.section not in ("security", "breaking")
        and len(own_fixes) in (0, len(entry.hashes))
    ):
        yield f"whether {where} is a fix", {"notes": entry.section == "fix", "fixes": bool(own_fixes)}


def the_widest_net_holds_the_fixes(sample: Sample) -> Iterator[Comparison]:
    """`fixes --all` has each fix as `fixes` has it, each commit with a chance from 0.2, and each revert."""
    netted = sample.ledger.fixes(everything=True)
    yield "the fixes", {"--all": [each for each in netted if each.is_fix], "fixes": sample.ledger.fixes()}
    wanted = set(sample.column(_LIKELY_OR_REVERTING))
    yield "the others", {"--all": wanted.intersection(each.hash for each in netted), "the views": wanted}

"""The audit of answers: laws that hold the answers to git and to each other, on any repository.

A law takes a `Sample`, and yields one `Comparison` for each thing that it looks at. Add new ones to `LAWS`.
"""

from collections.abc import Iterable
from pathlib import Path

from benchmarks.answers import bugs, copies, counts, diffs, doors, hunting, plans, releases, verdicts
from benchmarks.answers.sample import Law, Sample
from gitledger import Ledger
from gitledger.render.values import printable

LAWS: list[Law] = [
    copies.copies_are_mutual,
    copies.a_cherry_pick_is_a_copy,
    counts.counts_equal_lists_and_views,
    counts.keys_tell_rows_apart,
    counts.commits_are_those_of_git,
    diffs.changed_lines_add_up,
    diffs.lines_are_those_of_the_blobs,
    diffs.a_past_line_is_shown_as_it_was,
    diffs.a_pull_request_has_what_its_merge_brought,
    releases.releases_bring_gits_range,
    releases.changed_source_has_notes,
    bugs.affected_releases_are_gits,
    bugs.a_line_that_got_a_fix_had_the_bug,
    bugs.likely_lies_within_listed,
    verdicts.a_commit_has_one_verdict,
    verdicts.security_fixes_are_fixes,
    verdicts.chances_agree_with_verdicts,
    verdicts.the_widest_net_holds_the_fixes,
    hunting.suspects_come_before_their_fixes,
    hunting.a_review_knows_only_its_base,
    hunting.strings_are_found_as_by_git,
    hunting.regexes_are_found_as_by_git,
    hunting.a_lines_history_starts_with_its_writer,
    plans.what_was_never_begun_is_not_built,
    plans.the_lasting_period_is_the_state,
    plans.features_have_names,
    plans.a_renamed_file_splits_no_function,
    doors.every_door_says_the_same,
]
_LONGEST_VALUE = 300


def audit(ledger: Ledger, size: int, laws: Iterable[Law] = LAWS) -> dict[str, tuple[int, list[str]]]:
    """Return, for each law, how many comparisons it made and those that differ. `size` is how many things it picks."""
    ledger.update()
    findings = {}
    with ledger.open() as opened:
        for law in laws:
            made = list(law(Sample(opened, size)))
            differing = [(what, answers) for what, answers in made if not _are_equal(*answers.values())]
            findings[law.__name__] = len(made), [_describe(*each) for each in differing]
    return findings


def answers(repo: Path, rounds: int) -> None:
    """Print each difference, and fail if there is one."""
    findings = audit(Ledger(repo), size=2 * rounds)
    for law, (count, differences) in findings.items():
        print(f"{law.replace('_', ' '):42}{len(differences):,} of {count:,} comparisons differ", flush=True)
        print(*differences, sep="\n", end="\n" * bool(differences))
    if any(differences for _, differences in findings.values()):
        raise SystemExit(1)


def _are_equal(first: object, *others: object) -> bool:
    return all(other == first for other in others)


def _describe(what: str, answers: dict[str, object]) -> str:
    """Name each side's answer. Of sets, lists and single rows, only what the sides do not share is shown."""
    if all(isinstance(each, list) and len(each) == 1 and isinstance(each[0], dict) for each in answers.values()):
        answers = {side: list(row.items()) for side, [row] in answers.items()}
    if all(isinstance(each, list | set) for each in answers.values()):
        shared = set.intersection(*(set(map(repr, each)) for each in answers.values()))
        answers = {side: [item for item in each if repr(item) not in shared] for side, each in answers.items()}
    lines = [f"  {what}", *(f"    {side}: {str(value)[:_LONGEST_VALUE]}" for side, value in answers.items())]
    return "\n".join(map(printable, lines))

"""Laws about the copies of a commit."""

import re
from collections.abc import Iterator

from benchmarks.answers.sample import Comparison, Sample


def copies_are_mutual(sample: Sample) -> Iterator[Comparison]:
    """The first and the last of a fix's copies name the same group, and its fixes are those with one `fix_key`."""
    fixes = set(sample.column("select hash from fixes"))
    groups = "select list(hash order by date, hash) from fixes group by fix_key order by count(*) desc, max(date) desc"
    for (members,) in sample.pick(groups):
        group = _group_of(sample, members[0])
        yield f"the fixes among the copies of {members[0]}", {"show": group & fixes, "fixes": set(members)}
        for other in {min(group), max(group)} - {members[0]}:
            yield f"the copies of {other}", {"its own show": _group_of(sample, other), f"show {members[0]}": group}


def a_cherry_pick_is_a_copy(sample: Sample) -> Iterator[Comparison]:
    """A commit that names the one commit that it was picked from is in that one's group."""
    groups = dict(sample.rows("select hash, first_copy from staging.verdicts_with_copies"))
    log = sample.git("log", "--all", "-z", "--format=%H %b", "--grep=(cherry picked from commit ")
    for commit, _, body in (entry.partition(" ") for entry in log.split("\0")):
        match re.findall(r"cherry picked from commit (\w+)", body):
            case [source] if source in groups and commit in groups:
                yield f"the first copy of {commit}", {"its own": groups[commit], f"that of {source}": groups[source]}


def _group_of(sample: Sample, commit: str) -> set[str]:
    return {commit, *(row["hash"] for row in sample.show("commit", commit).parts["copies"])}

"""The laws of `review`, `search` and the causes of bugs."""

import re
from collections.abc import Iterator
from itertools import cycle

from benchmarks.agreement import plain_git
from benchmarks.answers.sample import Comparison, Sample
from gitledger import Window

_NAME = re.compile(r"^\+.*?\b([a-zA-Z]+_\w{2,}|[a-z]+[A-Z]\w{2,})", re.MULTILINE)
_LINE = re.compile(r"^\+ *(\w.{8,60})", re.MULTILINE)
_SHAPES = (r"\<{}\>", r"^[[:space:]]*{}", r"{}\W|[0-9]{{9}}$", r"\w+\s+{}")
_SEARCHED_COMMITS = 1500
_SMALL_FIXES = """
    select hash from fixes
    where on_head and confidence >= 0.8 and len(files) between 1 and 3
        and hash in (select hash from commits where len(parents) = 1)
    order by date desc, hash"""


def strings_are_found_as_by_git(sample: Sample) -> Iterator[Comparison]:
    """`search -S` gives the commits of `git log -M -S`."""
    for span, name in _things_to_search(sample):
        ours = sample.ledger.search_string(name, Window(range=span)).commits
        theirs = sample.git("log", "-M", f"-S{name}", "--format=%H", span).split()
        yield f"-S {name}", {"search": {each.hash for each in ours}, "git": set(theirs)}


def regexes_are_found_as_by_git(sample: Sample) -> Iterator[Comparison]:
    """`search -G` gives the commits of `git log -M -G`. Today's `.gitattributes` has no say in either."""
    for (span, text), shape in zip(_things_to_search(sample), cycle(_SHAPES), strict=False):
        regex = shape.format(re.sub(r"\W", ".", text[:20]))
        ours = sample.ledger.search_regex(regex, Window(range=span)).commits
        theirs = plain_git(sample.ledger.repository.git_dir, "log", "-M", f"-G{regex}", "--format=%H", span)
        yield f"-G {regex}", {"search": {each.hash for each in ours}, "git": set(theirs.decode().split())}


def _things_to_search(sample: Sample) -> Iterator[tuple[str, str]]:
    """Yield names and lines that fixes add, each with a range of the newest commits, because git's pass is slow."""
    if sample.column("from problems where kind = 'missing_object' limit 1"):
        return  # Git would give up.
    start = sample.git("rev-list", "--first-parent", f"-{_SEARCHED_COMMITS}", "HEAD").split()[-1]
    if int(sample.git("rev-list", "--count", f"{start}..HEAD")) > 4 * _SEARCHED_COMMITS:
        start = sample.git("rev-list", "--first-parent", f"-{_SEARCHED_COMMITS // 4}", "HEAD").split()[-1]
    for (fix,) in sample.pick(_SMALL_FIXES):
        patch = sample.git("show", "--format=", fix)
        yield from ((f"{start}..HEAD", text) for text in _NAME.findall(patch)[:1] + _LINE.findall(patch)[:1])


def a_lines_history_starts_with_its_writer(sample: Sample) -> Iterator[Comparison]:
    """None of a line's earlier changes descends from the commit that `show PATH:LINE` says wrote it."""
    for path, line in sample.pick("select path, start_line from blame where hash is not null order by hash, path, 2"):
        found = sample.show("lines", f"{path}:{line}")
        if writer := found.facts["hash"]:
            later = set(sample.git("rev-list", "--ancestry-path", f"{writer}..HEAD").split())
            earlier = {each["hash"] for each in found.parts["earlier_changes"]}
            yield f"what changed {path}:{line} after {writer}", {"show": earlier & later, "git": set()}


def suspects_come_before_their_fixes(sample: Sample) -> Iterator[Comparison]:
    """A best suspect is an ancestor of its fix."""
    suspects = "select hash, earlier_hash from bug_origins where is_best and not is_named order by hash"
    for fix, suspect in sample.pick(suspects):
        yield f"{suspect} before {fix}", {"bug_origins": suspect, "git": sample.git("merge-base", fix, suspect).strip()}


def a_review_knows_only_its_base(sample: Sample) -> Iterator[Comparison]:
    """The review of an old commit has git's files, and names no later commit as undone."""
    for (fix,) in sample.pick(_SMALL_FIXES):
        found = sample.ledger.review(f"{fix}~..{fix}")
        paths = sample.git("diff", "-M", "--name-only", "-z", f"{fix}~", fix).split("\0")[:-1]
        yield f"the files of {fix}", {"review": {each.path for each in found.files}, "git": set(paths)}
        held = set(sample.git("rev-list", f"{fix}~").split())
        named = {each.hash for each in found.undone}
        yield f"what {fix} undoes", {"review": named, "git": named & held}

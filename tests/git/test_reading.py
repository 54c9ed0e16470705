"""Properties of reading git's output and walking its graph."""

import tempfile
from pathlib import Path

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from gitledger.git.scanner import Scanner
from gitledger.topics.history.graph import fast_forwards, reachable_only_from
from tests.support import Repo, assert_agrees_with_git

FRAGMENTS = [
    b"a\n",
    b"b\n",
    b"\n",
    b"+",
    b"-",
    b"++ b/x\n",
    b"@@ -1 +1 @@\n",
    b"diff --git a/a b/a\n",
    b"diff --end\n",
    b"\r",
    b"\0",
    b"\\",
]
CONTENTS = st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=3), max_size=30).map(b"".join)
NAMES = st.binary(min_size=1, max_size=5).map(lambda name: b"f" + name.replace(b"\0", b" ").replace(b"/", b"\n"))


@settings(max_examples=12, phases=[Phase.generate])
@given(st.lists(NAMES, min_size=4, max_size=8), st.lists(CONTENTS, min_size=8, max_size=12), st.data())
def test_patches_agree_with_numstat(names, contents, data):
    commits = st.dictionaries(st.sampled_from(names), st.none() | st.sampled_from(contents), max_size=5)
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo.create(Path(folder, "repo"))
        repo.import_commits([("change", files) for files in data.draw(st.lists(commits, min_size=30, max_size=30))])
        assert_agrees_with_git(repo)


@given(CONTENTS, st.integers(1, 9))
def test_the_scanner_does_not_depend_on_where_chunks_end(text, size):
    stream = b"head\0" + text + b"\nEND rest\0"
    scanner = Scanner(stream[start : start + size] for start in range(0, len(stream), size))
    assert scanner.field() == b"head"
    assert scanner.lines_before(b"END") == (text, True)
    assert scanner.skip(b"END ")
    assert scanner.field() == b"rest"


@given(st.data())
def test_graph_walks_agree_with_whole_ancestries(data):
    parents, ancestry = {}, {}
    for commit in "abcdefghij":
        parents[commit] = (
            data.draw(st.lists(st.sampled_from(list(parents)), max_size=2, unique=True)) if parents else []
        )
        ancestry[commit] = {commit}.union(*(ancestry[parent] for parent in parents[commit]))
    graph = list(parents.items())[::-1]
    tips, others = (data.draw(st.sets(st.sampled_from(list(parents)), max_size=3)) for _ in range(2))
    reached, excluded = (set().union(*(ancestry[tip] for tip in side)) for side in (tips, others))
    assert {commit for commit, _ in reachable_only_from(graph, tips, others)} == reached - excluded
    moves = [(old, new) for old in others for new in tips]
    assert fast_forwards(graph, moves) == {(old, new) for old, new in moves if old in ancestry[new]}

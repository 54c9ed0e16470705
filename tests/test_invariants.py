"""Properties held against real git."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

from attrs import fields
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from gitledger.entities.model import Snapshot
from gitledger.entities.parse import parse_entity
from gitledger.git.scanner import Scanner
from gitledger.indexing.graph import fast_forwards, reachable_only_from
from gitledger.store.facts import FactRows
from tests.support import HOUR, Repo, assert_agrees_with_git, assert_equals_fresh_index, lines, task

BRANCHES = st.sampled_from(["main", "one", "two"])
CODE = st.sampled_from(["src/a.py", "src/b.py", "tests/test_a.py"])
PLANS = st.sampled_from(["plan/a.md", "plan/b.md", "done/a.md"])
SUBJECTS = st.sampled_from(["fix(a): crash", "feat: add b", "T-1: tweak (#3)", "fix again"])
RAW_TABLES = [*(field.name for field in fields(FactRows)), "ref_events", "updates"]


class History(RuleBasedStateMachine):
    """Any sequence of updates gives the views of one fresh index, and facts are only ever appended."""

    @initialize()
    def start(self):
        self.folder = Path(tempfile.mkdtemp())
        self.repo = Repo.create(self.folder / "repo")
        self.repo.commit(files={"src/a.py": lines(20), "plan/a.md": task()})
        self.facts = Counter()
        self.update()

    def teardown(self):
        if hasattr(self, "repo"):
            self.update()
            assert_equals_fresh_index(self.repo)
            assert_agrees_with_git(self.repo)
            self.check_entities()
            shutil.rmtree(self.folder)

    def check_entities(self):
        entities = dict(self.repo.rows("select path, status from entities"))
        snapshots = {
            path: parse_entity((self.repo.path / path).read_bytes(), path)
            for path in self.files()
            if path.endswith(".md")
        }
        readable = {path: each.attributes["status"] for path, each in snapshots.items() if isinstance(each, Snapshot)}
        assert readable.items() <= entities.items()
        assert all(snapshots[path] for path in entities)
        assert self.repo.value("select count(*) = count(distinct entity_key) from entities")
        assert sorted(self.repo.column("select path from files")) == self.files()

    def files(self):
        return sorted(self.repo.git("ls-files").split())

    @rule(path=CODE, size=st.integers(15, 25), subject=SUBJECTS, skew=st.sampled_from([0, 0, -50]))
    def commit(self, path, size, subject, skew):
        self.repo.clock += skew * HOUR
        self.repo.commit(subject, {path: lines(size, path)})

    @rule(
        path=PLANS,
        status=st.sampled_from(["ready", "done", "[broken"]),
        number=st.integers(1, 2),
        box=st.sampled_from(" x"),
    )
    def edit_entity(self, path, status, number, box):
        self.repo.commit("plan", {path: task(status, f"T-{number}", body=f"- [{box}] works\n")})

    @precondition(lambda self: self.files())
    @rule(data=st.data(), to=st.none() | CODE | PLANS)
    def rename_or_delete(self, data, to):
        source = data.draw(st.sampled_from(self.files()))
        if to and to != source:
            self.repo.move(source, to)
        else:
            self.repo.commit("delete", {source: None})

    @rule(name=BRANCHES, back=st.booleans())
    def branch(self, name, back):
        self.repo.git("checkout", "-q", "-b", name, "HEAD~1" if back else "HEAD", check=False)
        self.repo.git("checkout", "-q", name, "--", check=False)

    @rule(name=BRANCHES)
    def merge(self, name):
        self.repo.merge(name)

    @rule(subject=SUBJECTS)
    def amend(self, subject):
        self.repo.git("commit", "--amend", "--allow-empty", "-m", subject)

    @rule(to=st.sampled_from(["HEAD~1", "HEAD~2", "HEAD^2", "HEAD@{2}"]))
    def reset(self, to):
        self.repo.git("reset", "--hard", to, check=False)

    @rule(name=BRANCHES)
    def delete_branch(self, name):
        self.repo.git("branch", "-D", name, check=False)

    @rule()
    def prune(self):
        self.repo.prune()

    @rule()
    def update(self):
        self.repo.ledger.update()
        with self.repo.ledger.connect() as connection:
            facts = Counter(
                (table, repr(row)) for table in RAW_TABLES for row in connection.sql(f"from raw.{table}").fetchall()
            )
        assert self.facts <= facts
        self.facts = facts


TestHistory = History.TestCase
TestHistory.settings = settings(
    max_examples=4, stateful_step_count=25, phases=[Phase.generate]
)  # Shrinking takes minutes.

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


@settings(max_examples=4, phases=[Phase.generate])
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

"""The three invariants, held against real git by a state machine. `just soak` runs it at random, and for longer."""

import os
import re
import shutil
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from benchmarks.blame import git_blame, our_blame
from benchmarks.functions import compare_with_ast
from benchmarks.replay import Picture
from benchmarks.trials import all_views
from gitledger import EntitiesConfig, Ledger, catalog, python_files, sqlfiles
from gitledger.python_files import read_source
from gitledger.topics.entities.model import Snapshot, Unreadable
from gitledger.topics.entities.parsing.parse import parse_file
from gitledger.topics.features import hints
from gitledger.topics.fixes.judging import verdict
from gitledger.topics.messages import subjects
from tests.support import HOUR, Repo, assert_agrees_with_git, assert_equals_fresh_index, lines, task
from tests.warehouses import Warehouses

SOAK_MINUTES = float(os.environ.get("SOAK_MINUTES", 0))
KINDS = {
    *("clean merge", "edited merge", "merge that keeps a side whole", "merge over a changed entity"),
    *("renamed code", "renamed entity", "rewrite", "pruned orphan", "switch", "tag", "settings", "mailmap"),
    *("verdict changed by a rule", "verdict changed by a setting"),
    *("entity of several files", "entity that is a record"),
    *("layer built later", "layer dropped", "ignored revision", "blame of several commits", "modified function"),
    *("trunk", "forgotten commit", "seeded ledger"),
    *("commit_added", "commit_dropped", "commit_landed", "commit_left", "fix_landed", "state_changed", "released"),
}

BRANCHES = st.sampled_from(["main", "one", "two"])
CODE = st.sampled_from(["src/a.py", "src/b.py", "lib/a.py", "tests/test_a.py"])
PLANS = st.sampled_from(["plan/a.md", "plan/b.md", "done/a.md"])
SUBJECTS = st.sampled_from(["fix(a): crash", "feat: add b", "T-1: tweak (#3)", "fix again", "Mend it"])
CODE_EDITS = st.builds(lambda path, size: {path: code(size, path[-4])}, CODE, st.integers(15, 25))
PLAN_EDITS = st.builds(
    lambda path, status, number, box: {path: task(status, f"T-{number}", body=f"- [{box}] works\n" + lines(9))},
    PLANS,
    st.sampled_from(["done", "ready", "blocked", "[broken"]),
    st.integers(1, 2),
    st.sampled_from(" x"),
)
STATUSES = st.sampled_from(["open", "done"])
FOLDERS = st.sampled_from(["specs/x", "specs/x/y", "specs/archive/2025-01-13-x"])
FOLDER_EDITS = st.builds(
    lambda folder, name, status: {f"{folder}/{name}.md": f"Status: {status}\n\n- [ ] {name}\n\n" + lines(9, name)},
    FOLDERS,
    st.sampled_from(["spec", "tasks", "notes"]),
    STATUSES,
)
RECORD_EDITS = st.dictionaries(st.sampled_from(["T-1", "x", "9"]), STATUSES).map(
    lambda found: {"issues.jsonl": "".join(f'{{"id": "{id}", "status": "{status}"}}\n' for id, status in found.items())}
)
EDITS = PLAN_EDITS | CODE_EDITS | FOLDER_EDITS | RECORD_EDITS
SETTINGS = st.sampled_from([
    'refs = ["one"]',
    'releases = ["lib*"]',
    'roles.test = ["lib/", "done/"]',
    'entities.exclude = ["b.md"]',
    'entities.include = ["src/b.py"]',
    'features.aliases.a = "b"\nfixes.keywords = ["mend"]',
    "",
])  # fmt: skip
# A module of rules, one of its constants, and what a later release might make of that.
RULES = [
    (verdict, "BASE_WEIGHT", 3),
    (subjects, "CONVENTIONAL_TYPES", subjects.CONVENTIONAL_TYPES - {"feat", "fix"}),
    (hints, "_TYPES_WITHOUT_A_FEATURE", ("fix", "chore", "ci")),
]
EDITED_RULES = pytest.MonkeyPatch()
VERDICTS = "select hash, category, confidence from classifications order by hash"
MAILMAPS = st.sampled_from(["Ada L <ada@example.com>", "Ada <ada@example.com> <bo@example.com>", ""])
PART_OF_A_FOLDER = re.compile(r"/y/|(tasks|notes)\.md")
LASTING_TABLES = ["commits", "trailers", "file_changes", "merge_changes", "ref_events", "updates"]
ENTITY_TABLES = ["entity_versions", "entity_events", "problems"]
DEEP_TABLES = {
    "lines": "line_edits",
    "functions": "function_changes",
    "words": "changed_words",
    "diffs": "changed_lines",
}
# These hold text of files, so a row may go or change once no ref reaches its commit, and again when one does.
SOURCE_TABLES = ["file_changes", "function_changes", "changed_words", "changed_lines"]
CHANGES_WITHOUT_SOURCE = "select * exclude (hunk_headers, added_notes) from raw.file_changes"
IGNORE_FILE = ".git-blame-ignore-revs"


def code(size, name):
    """Return a module whose first function changes with its size, and whose second grows."""
    return f"def first():\n    return {size // 2}\n\ndef second():\n{lines(size, f'    {name}')}"


def use_rules(edit=None):
    """Make the product's rules those of this release, with one edit or none."""

    def read(name):
        return read_source(name) + f"{edit[1]} = {edit[2]!r}\n".encode() * (name == edit[0].__name__)

    EDITED_RULES.undo()
    if edit:
        EDITED_RULES.setattr(*edit)
        EDITED_RULES.setattr(python_files, "read_source", read)
    for remembered in (
        python_files._read,
        python_files.python_digest,
        sqlfiles.meaning_digest,
        catalog.definitions_digest,
    ):
        remembered.cache_clear()


def step(**strategies):
    """Make a rule that an update may follow. A later update can hide a fault, so many are compared at once."""

    def decorate(change):
        def run(self, sequel, **values):
            change(self, **values)
            if sequel != "nothing":
                self.update()
            if sequel == "compare":
                assert_equals_fresh_index(self.repo)
                self.warehouses.assert_sqlite_follows("commits", "entities", "problems", "events")

        run.__name__ = change.__name__
        return rule(sequel=st.sampled_from(["update", "compare", "nothing"]), **strategies)(run)

    return decorate


class History(RuleBasedStateMachine):
    """Any sequence of updates gives the views of one fresh index, facts are only ever appended, and events tell it all.

    Meanwhile two other databases get only the changes, and must equal the views.
    """

    def __init__(self, reached):
        super().__init__()
        use_rules()
        self.reached = reached
        self.folder = Path(tempfile.mkdtemp())
        self.repo = Repo.create(self.folder / "repo")
        self.facts = {}
        self.rereads_entities = False
        self.layers = set()
        self.warehouses = Warehouses(self.repo, self.folder)
        self.picture, self.last_event_id, self.last_refs = None, 0, None
        self.indexed_refs, self.last_seen = (), {}
        self.reachable = set()

    @initialize(layers=st.sets(st.sampled_from(list(DEEP_TABLES))))
    def start(self, layers):
        self.layers = layers
        self.repo.write({".git/info/exclude": "gitledger.toml\n.mailmap\n"})
        self.repo.commit(files={"src/a.py": code(20, "a"), "plan/a.md": task(body=lines(9))})
        self.repo.git("branch", "one")
        self.repo.commit(files={"plan/b.md": task(id="T-2"), "src/a.py": code(22, "a")}, author="Bo")
        self.update()

    def teardown(self):
        self.update()
        assert_equals_fresh_index(self.repo)
        self.warehouses.assert_duckdb_follows_all_views()
        self.follow(sequel="update", name="HEAD")
        self.change_settings(sequel="nothing", text="")
        self.layers = set(DEEP_TABLES)
        self.update()
        self.warehouses.assert_duckdb_follows_all_views()
        assert_agrees_with_git(self.repo)
        self.check_deep_layers()
        shutil.rmtree(self.folder)

    @step(files=EDITS, subject=SUBJECTS, author=st.sampled_from(["Ada", "Bo"]), skew=st.sampled_from([0, 0, -50]))
    def commit(self, files, subject, author, skew):
        self.repo.clock += skew * HOUR
        self.repo.commit(subject, files, author)

    @precondition(lambda self: self.files())
    @step(data=st.data())
    def rename(self, data):
        source = data.draw(st.sampled_from(self.files()))
        is_plan = source.endswith(".md")
        self.repo.move(
            source,
            data.draw(
                (PLANS | FOLDERS.map("{}/spec.md".format) if is_plan else CODE).filter(lambda path: path != source)
            ),
        )
        if self.repo.git("diff", "-M", "--diff-filter=R", "--name-only", "HEAD~1"):
            self.reached["renamed entity" if is_plan else "renamed code"] += 1

    @precondition(lambda self: self.files())
    @step(data=st.data())
    def delete(self, data):
        self.repo.commit("delete", {data.draw(st.sampled_from(self.files())): None})

    @step(name=BRANCHES, is_detached=st.booleans())
    def switch(self, name, is_detached):
        before = self.repo.head()
        self.repo.git("branch", name, "HEAD~1", check=False)
        self.repo.git("checkout", "-q", *["--detach"] * is_detached, name, "--", check=False)
        self.reached["switch"] += self.repo.head() != before

    @step(name=BRANCHES, on_side=EDITS, on_top=st.just({}) | EDITS)
    def merge(self, name, on_side, on_top):
        self.repo.merge(self.side_branch(name, on_side), on_top)
        self.count_merge()

    @step(name=BRANCHES, here=EDITS, on_side=EDITS, kept=st.sampled_from(["MERGE_HEAD", "HEAD"]))
    def merge_and_keep_a_side(self, name, here, on_side, kept):
        self.repo.commit("Work here", here)
        side = self.side_branch(name, on_side)
        self.update()  # Then the merge arrives alone, and has no change of its own to show.
        self.repo.git("merge", "-s", "ours", "--no-ff", "--no-commit", "--allow-unrelated-histories", side)
        self.repo.git("read-tree", "-u", "--reset", kept)
        self.repo.commit("Merge one side", {})
        self.count_merge()
        self.update()

    @step(how=st.sampled_from(["amend", "HEAD~1", "HEAD~2", "HEAD^2", "HEAD@{2}", "rebase"]), prunes=st.booleans())
    def rewrite(self, how, prunes):
        self.update()
        before = self.repo.head()
        self.repo.clock += HOUR
        if how == "amend":
            self.repo.git("commit", "--amend", "--allow-empty", "-m", "fix: amended")
        elif how == "rebase":
            self.repo.git("rebase", "--force-rebase", "-X", "theirs", "one", check=False)
            self.repo.git("rebase", "--abort", check=False)
        else:
            self.repo.git("reset", "--hard", how, check=False)
        self.reached["rewrite"] += bool(self.repo.git("rev-list", f"HEAD..{before}"))
        if prunes:
            self.repo.prune()
            self.reached["pruned orphan"] += not self.repo.git("cat-file", "-t", before, check=False)

    @step(name=st.sampled_from(["v1.0", "v1.1-rc1", "v1.1", "lib-2.0"]), at=st.sampled_from(["HEAD", "HEAD~1", None]))
    def tag(self, name, at):
        before = self.repo.git("show-ref", "--tags", check=False)
        self.repo.git("tag", *(["-f", name, at] if at else ["-d", name]), check=False)
        self.reached["tag"] += self.repo.git("show-ref", "--tags", check=False) != before

    @step(name=BRANCHES)
    def delete_branch(self, name):
        if self.repo.ledger.trunk != f"refs/heads/{name}":
            self.repo.git("branch", "-D", name, check=False)

    @step(name=BRANCHES | st.just("HEAD"))
    def follow(self, name):
        if self.repo.git("rev-parse", "-q", "--verify", name, check=False):
            self.repo.ledger.update(trunk=name)
            self.reached["trunk"] += name != "HEAD"
            self.last_refs = None

    @step()
    def forget(self):
        self.update()
        self.reached["forgotten commit"] += bool(self.repo.ledger.forget().hashes)
        self.facts.clear()

    @step()
    def export(self):
        self.update()
        self.warehouses.assert_duckdb_follows_all_views()

    @step()
    def seed_another_ledger(self):
        """The source is as far behind as the last steps have left it."""
        with tempfile.TemporaryDirectory() as folder:
            seeded = Ledger(self.repo.path, db=Path(folder, "seeded.duckdb"))
            others = DEEP_TABLES.keys() - self.layers
            seeded.update(seed=self.repo.ledger.path, trunk=self.repo.ledger.trunk, layers=self.layers, without=others)
            self.update()
            assert all_views(seeded) == all_views(self.repo.ledger)
        self.reached["seeded ledger"] += 1

    @step(text=SETTINGS)
    def change_settings(self, text):
        if self.change_file("gitledger.toml", text):
            self.reached["settings"] += 1
            self.picture = None
        self.rereads_entities |= "entities" in text

    @precondition(lambda self: python_files.read_source is read_source)
    @step(edit=st.sampled_from(RULES))
    def change_a_rule(self, edit):
        """Once in a run at most, because all views are then defined anew."""
        self.reached["verdict changed by a rule"] += self.judges_anew(lambda: use_rules(edit))
        self.picture = None

    @step(text=MAILMAPS)
    def change_mailmap(self, text):
        self.reached["mailmap"] += self.change_file(".mailmap", text)

    @step(layer=st.sampled_from(list(DEEP_TABLES)))
    def build_or_drop_a_layer(self, layer):
        self.layers ^= {layer}
        self.facts.pop(DEEP_TABLES[layer], None)
        self.reached["layer built later" if layer in self.layers else "layer dropped"] += 1
        self.update()

    @step(files=CODE_EDITS)
    def commit_and_ignore_that(self, files):
        self.repo.commit("Ignore it", {IGNORE_FILE: self.repo.commit("Tidy", files)})
        self.reached["ignored revision"] += "lines" in self.layers

    def judges_anew(self, change):
        """Tell whether a change alters a verdict. It must make the ledger read no commit."""
        self.update()
        before = self.repo.rows(VERDICTS)
        change()
        self.repo.ledger.update(progress=lambda *_: pytest.fail("a commit was read again"))
        return self.repo.rows(VERDICTS) != before

    def side_branch(self, name, files):
        """Commit on another branch than the current one, which starts a commit back if it is new."""
        here = self.repo.git("branch", "--show-current") or self.repo.head()
        name = "side" if name == here else name
        self.repo.git("branch", name, "HEAD~1", check=False)
        self.repo.git("branch", name, check=False)
        self.repo.switch(name)
        self.repo.commit(f"Work after {self.repo.head()}", files)
        self.repo.switch(here)
        return name

    def count_merge(self):
        tree, *sides = self.repo.git("rev-parse", "HEAD^{tree}", "HEAD^1^{tree}", "HEAD^2^{tree}").split()
        # After the root is amended, the two sides share no commit, and all their files are changes.
        base = self.repo.git("merge-base", "HEAD^1", "HEAD^2", check=False) or self.repo.git("mktree", stdin=b"")
        changes = [self.repo.git("diff", "--name-only", base, side) for side in ("HEAD^1", "HEAD^2")]
        if self.repo.git("diff-tree", "--no-commit-id", "--cc", "HEAD"):
            self.reached["edited merge"] += 1
        elif all(changes):
            self.reached["merge that keeps a side whole" if tree in sides else "clean merge"] += 1
        self.reached["merge over a changed entity"] += all(".md" in paths for paths in changes)

    def change_file(self, name, text):
        path = self.repo.path / name
        is_change = text != (path.read_text() if path.exists() else "")
        path.write_text(text)
        return is_change

    def files(self):
        return sorted(self.repo.git("ls-files").split())

    def update(self):
        self.repo.ledger.update(layers=self.layers, without=DEEP_TABLES.keys() - self.layers)
        now = Picture.of(self.repo.ledger)
        stayed, self.reachable = self.reachable.intersection(now.commits), set(now.commits)
        lasting = [*LASTING_TABLES, *map(DEEP_TABLES.get, self.layers)]
        queries = {
            table: f"from raw.{table}" for table in (lasting if self.rereads_entities else lasting + ENTITY_TABLES)
        }
        with self.repo.ledger.connect() as connection:
            for table, facts in (queries | {"changes without source": CHANGES_WITHOUT_SOURCE}).items():
                rows = Counter((row[0], repr(row)) for row in connection.sql(facts).fetchall())
                lost = self.facts.get(table, Counter()) - rows
                assert [row for commit, row in lost if table not in SOURCE_TABLES or commit in stayed] == []
                self.facts[table] = rows
        self.check_events(now)
        settings = self.repo.ledger.config
        if not settings.roles and settings.entities == EntitiesConfig() and not self.repo.ledger.trunk:
            self.check_head()

    def check_events(self, now):
        """A change of rules or settings is no event, so after one a follower has to read the views again."""
        events = self.repo.ledger.events(self.last_event_id)
        refs = self.repo.git("show-ref", "--head")
        if self.picture:
            self.picture.replay(events)
            assert self.picture == now
            self.reached.update(event.kind for event in events)
        elif refs == self.last_refs:
            assert [event for event in events if not self.moved_while_left_out(event)] == []
        indexed = dict(self.repo.ledger.sql("select full_name, hash from refs").rows)
        self.indexed_refs, self.last_seen = indexed.keys(), self.last_seen | indexed
        self.picture, self.last_event_id, self.last_refs = now, self.last_event_id + len(events), refs

    def moved_while_left_out(self, event):
        """A ref that the settings take in again is compared with where it was last seen."""
        return (
            event.ref not in self.indexed_refs
            and self.last_seen.get(event.ref, "") == event.old_value != event.new_value
        )

    def check_deep_layers(self):
        """Git matches the lines of an ignored commit by their text, so then it is no judge."""
        if IGNORE_FILE not in self.files():
            ours = our_blame(self.repo.ledger)
            assert ours == {path: found for path, found in git_blame(self.repo.path, self.files()).items() if found}
            self.reached["blame of several commits"] += any(len(set(origins)) > 1 for origins in ours.values())
        found = {each.hash for each in self.repo.ledger.search_string("return 1").commits}
        assert found == set(self.repo.git("log", "-M", "-Sreturn 1", "--format=%H").split())
        agreeing, total = compare_with_ast(self.repo.ledger)
        assert agreeing == total
        self.reached["modified function"] += "modified" in self.repo.column("select change from function_changes")

    def check_head(self):
        """A fresh index could be wrong in the same way, so HEAD's files are asked too."""
        rows = self.repo.rows(
            "select entity_key, path, place, status from entities join derived.entities using (entity_key, path)"
        )
        entities = {(path, place): status for _, path, place, status in rows}
        plans = [path for path in self.files() if path.endswith((".md", ".jsonl"))]
        contents = {path: parse_file((self.repo.path / path).read_bytes(), path) for path in plans}
        readable = {
            (path, place): (each.attributes if isinstance(each, Snapshot) else each.fields).get("status")
            for path, found in contents.items()
            if not isinstance(found, Unreadable)
            for place, each in found.items()
        }
        whole = {address: status for address, status in readable.items() if not PART_OF_A_FOLDER.search(address[0])}
        assert whole.items() <= entities.items()
        assert all(address in readable or isinstance(contents[address[0]], Unreadable) for address in entities)
        assert len({key for key, *_ in rows}) == len(entities)
        self.reached["entity that is a record"] += any(place for _, place in entities)
        self.reached["entity of several files"] += self.repo.value(
            "select count(*) > count(distinct entity_key) from derived.entity_steps where is_latest"
        )
        assert sorted(self.repo.column("select path from files")) == self.files()


@pytest.fixture
def reached_by_the_rarest_steps():
    """Hypothesis turns rules off at random, so a dozen runs may miss some. One fixed run has them."""
    history = History(reached := Counter())
    history.start(layers={"lines"})
    for path, new_path in (("src/a.py", "lib/a.py"), ("plan/a.md", "done/a.md")):
        draws = iter((path, new_path))
        history.rename(sequel="update", data=SimpleNamespace(draw=lambda _, draws=draws: next(draws)))
    history.tag(sequel="update", name="v1.0", at="HEAD")
    history.merge(sequel="compare", name="one", on_side={"tests/test_a.py": code(15, "b")}, on_top={})
    history.commit_and_ignore_that(sequel="update", files={"src/b.py": code(16, "b")})
    history.change_mailmap(sequel="update", text="Ada L <ada@example.com>")
    history.commit(sequel="nothing", files={"src/b.py": code(18, "b")}, subject="Mend it", author="Bo", skew=0)
    keyword = partial(history.change_settings, sequel="nothing", text='fixes.keywords = ["mend"]')
    reached["verdict changed by a setting"] += history.judges_anew(keyword)
    history.change_a_rule(sequel="compare", edit=RULES[0])
    history.build_or_drop_a_layer(sequel="nothing", layer="words")
    history.rewrite(sequel="update", how="amend", prunes=True)
    history.build_or_drop_a_layer(sequel="nothing", layer="words")
    history.commit(sequel="update", files={"plan/b.md": task("done", "T-2")}, subject="Finish", author="Bo", skew=0)
    history.export(sequel="nothing")
    history.rewrite(sequel="update", how="HEAD~1", prunes=False)
    history.rewrite(sequel="compare", how="rebase", prunes=False)
    history.follow(sequel="update", name="main")
    history.switch(sequel="nothing", name="one", is_detached=False)
    history.seed_another_ledger(sequel="nothing")
    history.forget(sequel="update")
    history.teardown()
    return reached


def walk_at_random(reached, runs, steps):
    # Shrinking would take minutes, so a failure shows its steps as they were.
    profile = settings(
        max_examples=runs, stateful_step_count=steps, phases=[Phase.generate], derandomize=not SOAK_MINUTES
    )
    run_state_machine_as_test(lambda: History(reached), settings=profile)


@pytest.fixture(autouse=True)
def rules_put_back():
    yield
    use_rules()


def test_the_rarest_steps_and_a_short_walk_equal_a_fresh_index(reached_by_the_rarest_steps):
    reached = Counter(reached_by_the_rarest_steps)
    walk_at_random(reached, runs=2, steps=10)
    assert {"verdict changed by a rule", "verdict changed by a setting", "pruned orphan"} <= set(+reached)


@pytest.mark.slow
def test_any_sequence_of_updates_equals_a_fresh_index(reached_by_the_rarest_steps):
    reached, deadline = Counter(reached_by_the_rarest_steps), time.monotonic() + 60 * SOAK_MINUTES
    while True:
        walk_at_random(reached, runs=12, steps=20)
        if time.monotonic() > deadline:
            break
    print(dict(reached))
    assert KINDS - set(+reached) == set()

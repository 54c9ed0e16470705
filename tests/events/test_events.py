"""What each update sees happen, and that it lasts."""

import json
import shutil

import pytest

from benchmarks.replay import Picture
from gitledger import Ledger
from gitledger.errors import QueryError
from gitledger.store.integrity import checksum_file
from tests.later_release import LaterRelease
from tests.released import make_history, unpack_ledger
from tests.support import assert_equals_fresh_index, run, stop_an_update, task

COMMITS_AND_STATES = "commit_added,commit_dropped,commit_landed,commit_left,state_changed"


@pytest.fixture
def repo(repo):
    repo.commit("Plan", {"plan/a.md": task(), ".git/info/exclude": "gitledger.toml\n"})
    repo.ledger.update()
    return repo


def told(events):
    """Return events in brief: a state's change, a ref's name, a release's or else a commit's subject."""
    return [
        f"{each.kind} {each.entity_id} {each.old_value}>{each.new_value}"
        if each.entity_key
        else f"{each.kind} {each.release or each.ref or each.subject}"
        for each in events
    ]


def news(repo, *kinds, **request):
    return told(each for each in repo.ledger.update(**request).events if not kinds or each.kind in kinds)


def test_a_first_index_has_one_event(unindexed_repo):
    unindexed_repo.commit("One"), (head := unindexed_repo.commit("fix: two", {"a.md": task()}))
    [event] = unindexed_repo.json("events")
    assert (event["event_id"], event["kind"], event["hash"], event["subject"]) == (1, "indexed", head, "fix: two")
    assert list(event) == [each.column for each in unindexed_repo.ledger.columns("events")]


def test_work_on_a_branch_is_added_and_lands_with_its_merge(repo):
    repo.branch("topic")
    done = repo.commit("fix: a crash", {"a.py": "a = 1\n", "plan/a.md": task("done")})
    repo.commit("Reword", {"plan/a.md": task("done", body="More.\n")})
    repo.commit("fix: escape the name (CVE-2031-1234)", {"a.py": "a = 2\n"})
    repo.switch("main")
    subjects = ["fix: a crash", "Reword", "fix: escape the name (CVE-2031-1234)"]
    assert news(repo) == [*(f"commit_added {each}" for each in subjects), "ref_moved refs/heads/topic"]

    repo.git("merge", "--ff-only", "topic")
    repo.git("tag", "-a", "v1.0", "-m", "First")
    repo.git("tag", "not-a-release")
    update = repo.ledger.update()
    assert told(update.events) == [
        *(f"commit_landed {subjects[0]}", f"fix_landed {subjects[0]}", f"commit_landed {subjects[1]}"),
        *(f"commit_landed {subjects[2]}", f"fix_landed {subjects[2]}", "state_changed T-1 open>done"),
        *("ref_moved HEAD", "ref_moved refs/heads/main", "ref_moved refs/tags/not-a-release"),
        *("ref_moved refs/tags/v1.0", "released v1.0"),
    ]
    assert [each.new_value for each in update.events if each.kind == "fix_landed"] == [None, "security"]
    assert [(each.hash, each.entity_type) for each in update.events if each.entity_key] == [(done, "task")]
    assert update.events[-1].hash == repo.head()
    assert repo.ledger.events(update.events[0].event_id - 1) == list(update.events)
    same = """select observed_at, ref, old_value, new_value from events where kind = 'ref_moved'"""
    assert repo.rows(same) == repo.rows("select observed_at, full_name, old_hash, new_hash from ref_events")


def test_the_line_of_an_update_says_what_landed(repo):
    repo.branch("topic")
    repo.commit("fix: a crash", {"a.py": "a = 1\n", "plan/a.md": task("done")})
    repo.switch("main")
    repo.ledger.update()
    repo.git("merge", "--ff-only", "topic")
    repo.git("tag", "v1.0")
    assert repo.run("index").stdout.endswith(" s; 1 commit landed (1 fix); T-1 open → done; released v1.0\n")


def test_what_goes_is_told_before_what_comes(repo):
    repo.commit("One", {"plan/b.md": task("done", "T-2")}), repo.commit("Two")
    repo.ledger.update()
    repo.git("reset", "--hard", "HEAD~2")
    repo.commit("Three", {"plan/b.md": task("done", "T-2")})
    repo.prune()
    assert news(repo)[:-2] == [
        *("commit_left Two", "commit_left One", "commit_dropped Two", "commit_dropped One"),
        *("commit_added Three", "commit_landed Three", "state_changed T-2 done>None", "state_changed T-2 None>done"),
    ]


def test_a_commit_that_only_lands_in_another_way_has_no_event(repo):
    repo.branch("topic")
    repo.commit("Side", {"b.c": "b"})
    repo.switch("main")
    repo.commit("Here")
    repo.ledger.update()
    repo.switch("topic")
    repo.merge("main", message="Merge")
    assert news(repo, "commit_landed", "commit_left") == ["commit_landed Side", "commit_landed Merge"]


def test_a_state_follows_boxes_and_folders_and_an_unknown_one_is_null(repo):
    changes = {
        "state_changed x None>open": {"specs/x/tasks.md": "- [ ] one\n- [ ] two\n"},
        "state_changed x open>active": {"specs/x/tasks.md": "- [x] one\n- [ ] two\n"},
        "state_changed T-1 open>None": {"plan/a.md": task("quux")},
        "state_changed x active>None": {"specs/x/tasks.md": None},
    }
    for expected, files in changes.items():
        repo.commit(expected, files)
        [event] = [each for each in repo.ledger.update().events if each.entity_key]
        assert told([event]) == [event.subject] == [expected]


@pytest.mark.parametrize(
    "settings",
    [
        'entities.states.ready = "active"',
        'entities.exclude = ["a.md"]',
        'releases = ["stable"]',
        'fixes.keywords = ["plan"]',
        'refs = ["main"]',
    ],
)
def test_a_change_of_settings_is_no_event_and_hides_none(repo, settings):
    repo.git("tag", "stable")
    repo.git("branch", "other", repo.git("commit-tree", "-p", "HEAD", "-m", "Aside", "HEAD^{tree}"))
    repo.ledger.update()
    for text in (settings, ""):
        repo.write({"gitledger.toml": text})
        assert (update := repo.ledger.update()).is_published
        assert update.events == ()
    repo.write({"gitledger.toml": settings})
    repo.commit("More", {"plan/b.md": task("done", "T-2")})
    assert news(repo)[:3] == ["commit_added More", "commit_landed More", "state_changed T-2 None>done"]
    assert len(repo.ledger.events(kind="commit_dropped,released")) == 0


def test_a_ref_that_the_settings_take_in_for_the_first_time_is_no_event(repo):
    repo.write({"gitledger.toml": 'refs = ["main"]'})
    repo.git("branch", "other", repo.git("commit-tree", "-p", "HEAD", "-m", "Aside", "HEAD^{tree}"))
    repo.ledger.update()
    repo.write({"gitledger.toml": 'refs = ["main", "other", "later"]'})
    assert news(repo) == []
    repo.git("branch", "later")
    assert news(repo) == ["ref_moved refs/heads/later"]


def test_a_rebuild_and_a_new_rule_add_only_what_has_happened(repo, tmp_path):
    before = repo.ledger.events()
    assert news(repo, rebuild=True) == []
    repo.commit("Finish", {"plan/b.md": task("done", "T-2")})
    later = LaterRelease(tmp_path / "later")
    later.edit("sql/entities/rules/states.sql", "'blocked|deferred", "'ready|blocked|deferred")
    later.raise_version("changes")
    assert later.csv(repo, "select state from entities order by entity_id") == ["blocked", "done"]
    new = later.csv(repo, f"select concat(kind, entity_id) from events where event_id > {len(before)}")
    assert new == ["commit_added", "commit_landed", "state_changedT-2", "ref_moved", "ref_moved"]


def test_a_deepened_clone_gains_commits(repo):
    repo.commit("Second")
    clone = repo.clone("shallow", "--depth=1")
    clone.ledger.update()
    picture = Picture.of(clone.ledger)
    clone.git("fetch", "--unshallow")
    picture.replay(events := clone.ledger.update().events)
    assert told(events)[:2] == ["commit_added Plan", "commit_landed Plan"]
    assert picture == Picture.of(clone.ledger)


def test_an_upgrade_begins_the_events(tmp_path):
    history = make_history(tmp_path / "repo", format_version=2)
    unpack_ledger("format-2-by-54b3f83", history.ledger.path)
    assert history.json("events", "--no-update") == []
    history.commit("Before the upgrade")
    assert news(history) == ["indexed Before the upgrade"]
    history.commit("Reopen", {"done/a.md": task("doing")})
    assert news(history, "state_changed") == ["state_changed T-1 done>active"]


def lose_the_file(ledger):
    ledger.path.resolve().unlink()


def spoil_the_checksum_and_lose_the_journals(ledger):
    checksum_file(ledger.path.resolve()).write_text("wrong")
    for journal in ledger.store.generations.journals_after(0):
        journal.unlink()


def restore_a_backup(ledger):
    older = ledger.store.generations.newest_first()[1]
    ledger.path.unlink()
    shutil.copyfile(older, ledger.path)


@pytest.mark.parametrize("harm", [lose_the_file, spoil_the_checksum_and_lose_the_journals, restore_a_backup])
def test_after_a_repair_no_event_is_lost_and_none_comes_twice(repo, harm):
    picture, seen = Picture.of(repo.ledger), repo.ledger.last_event_id()
    repo.commit("Start", {"plan/a.md": task("doing")}), repo.commit("Doomed", {"plan/b.md": task(id="T-2")})
    repo.ledger.update()
    before = repo.ledger.events()
    harm(repo.ledger)
    repo.git("reset", "--hard", "HEAD~1")
    assert Ledger(repo.path).check(repair=True).is_sound
    repo.ledger.update()
    assert repo.ledger.events()[: len(before)] == before
    assert told(repo.ledger.events(len(before), kind=COMMITS_AND_STATES.replace("commit_left,", "")))[1:] == [
        "state_changed T-2 open>None"
    ]
    picture.replay(repo.ledger.events(seen))
    assert picture == Picture.of(repo.ledger)


def test_where_events_are_lost_for_good_the_ids_go_on_and_followers_are_told_to_start_anew(repo, tmp_path):
    backup = shutil.copyfile(repo.ledger.path, tmp_path / "backup")
    for _ in range(3):
        repo.commit()
        repo.ledger.update()
    last = repo.ledger.last_event_id()
    repo.ledger.path.unlink()
    shutil.copyfile(backup, repo.ledger.path)
    assert [(each["event_id"], each["kind"]) for each in repo.json("events", "--after", last)] == [
        (last + 1, "indexed")
    ]
    assert_equals_fresh_index(repo)


def test_ids_go_on_even_if_only_the_journal_of_an_update_without_events_is_left(repo):
    last = repo.ledger.last_event_id()
    repo.ledger.forget()
    for generation in repo.ledger.store.generations.newest_first():
        generation.unlink()
    assert Ledger(repo.path).check(repair=True).is_sound
    assert [(each.event_id, each.kind) for each in repo.ledger.events(last)] == [(last + 1, "indexed")]


def test_a_writer_that_had_to_wait_numbers_its_events_behind_the_others(repo):
    """The other writers leave the refs as they were."""

    def let_others_come_first(timeout):
        other = Ledger(repo.path)
        for _ in range(2):
            repo.git("reset", "--hard", "HEAD~1" if repo.head() == head else head)
            other.update()
        repo.git("reset", "--hard", "HEAD~1")
        other.update(), other.forget()
        repo.git("reset", "--hard", head)
        return other.store.writer_lock(timeout)

    head = repo.commit("New")
    repo.ledger.store.writer_lock = let_others_come_first
    assert news(repo, "commit_landed") == ["commit_landed New"]
    ids = [each.event_id for each in repo.ledger.events()]
    assert ids == list(range(1, len(ids) + 1))


def test_a_change_of_settings_is_no_event_in_a_resumed_update_either(repo):
    repo.write({"gitledger.toml": 'entities.exclude = ["a.md"]'})
    stop_an_update(repo, "topics.people.derived.people.keep_up")
    assert news(repo) == []
    assert repo.rows("from entities") == []


def test_an_update_that_is_stopped_before_it_is_published_has_its_events_once(repo):
    repo.commit("One")
    stop_an_update(repo, "store.generations.Generations.publishing")
    assert "commit_landed One" not in told(repo.ledger.events())
    repo.commit("Two")
    assert news(repo, "commit_landed") == ["commit_landed One", "commit_landed Two"]


def test_the_command_and_the_library_take_the_same_filters(repo):
    seen = repo.ledger.last_event_id()
    repo.commit("fix: one\x1b[2J", {"a.py": "a = 1\n"}), repo.commit("fix: two", {"a.py": "a = 2\n"})
    options = ("--after", seen, "--kind", "FIX_landed, released")
    assert [each["subject"] for each in repo.json("events", *options)] == ["fix: one\x1b[2J", "fix: two"]
    [line] = repo.run("events", *options, "--limit", 1).stdout.splitlines()
    assert line.endswith(" fix: one\\x1b[2J")
    [row] = map(json.loads, repo.run("events", *options, "--limit", 1, "--format", "jsonl").stdout.splitlines())
    assert [each.event_id for each in repo.ledger.events(seen, kind=["fix_landed"], limit=1)] == [row["event_id"]]
    assert "Did you mean fix_landed" in repo.run("events", "--kind", "fix_land", status=1).stderr
    assert "from another ledger" in repo.run("events", "--after", 999).stderr
    assert run("events", "--db", repo.ledger.path, "--no-update", cwd=repo.path.parent).stdout.count("fix_landed") == 2
    with pytest.raises(QueryError, match="no kind"):
        repo.ledger.follow(kind="")

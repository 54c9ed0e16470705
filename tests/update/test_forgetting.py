"""What leaves a ledger when no ref reaches a commit, and what `forget` erases."""

import pytest

from tests.released import make_history, unpack_ledger
from tests.support import assert_equals_fresh_index, lines, stop_an_update, task
from tests.traces import traces

KEY = "hunter2Xq7Zk9"
LAYERS = ["lines", "functions", "words", "diffs"]
BODY = lines(12, "    step")


def leak(repo):
    """Commit the key as a word, a function's name, a hunk's heading and an entry of a changelog."""
    repo.commit("Add", {"a.py": f"def {KEY}():\n{BODY}", "CHANGELOG.md": f"## Fixed\n\n- Accept {KEY}\n"})
    return repo.commit("Edit", {"a.py": f"def {KEY}():\n{BODY}    return 1\n"})


@pytest.mark.parametrize("layers", [[], LAYERS], ids=["plain", "deep"])
def test_source_goes_as_soon_as_no_ref_reaches_it_and_is_read_again_if_it_comes_back(repo, layers):
    start = repo.commit()
    leaked = leak(repo)
    repo.git("branch", "keeper")
    repo.ledger.update(layers=layers)
    repo.git("reset", "--hard", start)
    repo.ledger.update()
    holders = {
        "raw.file_changes",
        "raw.changelog_entries",
        *["raw.changed_words", "raw.function_changes", "raw.changed_lines"] * bool(layers),
    }
    assert traces(repo.ledger, KEY) >= holders

    repo.git("branch", "-D", "keeper")
    repo.run("sql", "select 1")
    assert traces(repo.ledger, KEY) == set()
    assert repo.value("select subject from raw.commits where hash = ?", leaked) == "Edit"
    assert len(repo.ledger.store.generations.newest_first()) == 2
    assert repo.ledger.check().is_sound

    repo.git("reset", "--hard", leaked)
    assert repo.column("select context from hunks where hash = ?", leaked) == [f"def {KEY}():"]
    assert_equals_fresh_index(repo)


def test_a_rewrite_that_keeps_the_text_needs_no_copy_of_the_ledger_until_that_goes_too(repo):
    start = repo.commit()
    leak(repo)
    repo.ledger.update(layers=["words"])
    base = repo.ledger.path.resolve()
    repo.git("commit", "--amend", "-m", "Reworded")
    assert repo.value("select count(*) from raw.changed_words") == 3
    assert base.exists()
    repo.git("reset", "--hard", start)
    repo.ledger.update()
    assert traces(repo.ledger, KEY) == set()


def test_a_line_that_an_amend_takes_out_leaves_the_files(repo):
    repo.commit()
    repo.commit(files={"a.txt": f"one\nkey = {KEY}\n"})
    repo.ledger.update(layers=["diffs"])
    assert "raw.changed_lines" in traces(repo.ledger, KEY)
    base = repo.ledger.path.resolve()
    repo.write({"a.txt": "one\n"})
    repo.git("commit", "--amend", "-am", "Without it")
    repo.ledger.update()
    assert traces(repo.ledger, KEY) == set()
    assert not base.exists()


@pytest.mark.parametrize("layer", ["words", "diffs"])
def test_a_layer_of_source_that_is_dropped_leaves_nothing(repo, layer):
    repo.commit(files={"a.txt": f"{KEY}\n"})
    repo.ledger.update(layers=[layer])
    assert traces(repo.ledger, KEY)
    repo.ledger.update(without=[layer])
    assert traces(repo.ledger, KEY) == set()


@pytest.mark.parametrize(
    ("is_indexed_first", "stopped_in"),
    [
        (False, "topics.people.derived.people.keep_up"),
        (False, "store.generations.Generations.link_to"),
        (True, "store.publishing.write_compact_copy"),
        (True, "store.publishing.write_journal"),
    ],
)
def test_an_update_that_was_stopped_leaves_no_source_either(repo, is_indexed_first, stopped_in):
    start = repo.commit()
    repo.ledger.update()
    leak(repo)
    if is_indexed_first:
        repo.ledger.update()
        repo.git("reset", "--hard", start)
    stop_an_update(repo, stopped_in)
    repo.git("reset", "--hard", start)
    assert traces(repo.ledger, KEY)
    repo.ledger.update()
    assert traces(repo.ledger, KEY) == set()
    assert not repo.ledger.update().is_published


def test_a_layer_of_source_that_a_new_ledger_does_not_take_over_leaves_nothing(repo):
    repo.commit(files={"a.txt": f"{KEY}\n"})
    repo.ledger.update(layers=["words"])
    (clone := repo.clone("clone")).ledger.update(seed=repo.ledger.path, without=["words"])
    assert traces(clone.ledger, KEY) == set()


def test_an_upgrade_erases_the_source_of_commits_that_were_gone_before(tmp_path):
    history = make_history(tmp_path / "repo", format_version=2)
    unpack_ledger("format-2-by-54b3f83", history.ledger.path)
    assert "lost_4" in str(history.ledger.sql("from raw.changed_words").rows)
    history.ledger.update()
    assert traces(history.ledger, "lost_4") == set()


def test_forget_leaves_only_hashes_in_any_file(deep_repo):
    repo = deep_repo
    start = repo.commit("Stays", {"plan/a.md": task(), "a.py": "a = 1\n"})
    repo.branch("topic")
    secret_task = task("ready", f"{KEY}-7", KEY, f"owner: {KEY}\n", f"- [ ] Use {KEY}\n")
    message = f"fix({KEY}): rotate\n\nIt was {KEY}.\n\nCo-authored-by: {KEY}2 <{KEY}@example.com>"
    first = repo.commit(message, {f"plan/{KEY}.md": secret_task, f"{KEY}/a.py": lines(5)}, author=KEY)
    repo.switch("main")
    merge = repo.merge("topic", {"plan/a.md": task("done")}, f"Merge {KEY}")
    repo.ledger.update()
    repo.git("reset", "--hard", start)
    repo.git("branch", "-D", "topic")
    repo.ledger.update()
    events, ref_events = repo.ledger.events(), repo.rows("from ref_events")
    aside = repo.ledger.store.generations.set_aside(repo.ledger.store.generations.newest_first()[1])
    repo.ledger.prepare_update()

    [forgotten] = repo.json("forget")
    assert (sorted(forgotten["hashes"]), forgotten["file_change_count"]) == (sorted([first, merge]), 2)
    assert f"set-aside/{aside.name}" in forgotten["removed_files"]
    assert traces(repo.ledger, KEY, KEY.lower()) == set()
    assert {each for each in traces(repo.ledger, first, merge) if each.startswith(("raw.", "derived."))} == {
        "raw.events",
        "raw.ref_events",
    }
    after = repo.ledger.events()
    assert [(each.event_id, each.hash, each.entity_key) for each in after] == [
        (each.event_id, each.hash, each.entity_key) for each in events
    ]
    assert {each.subject for each in after} == {"Stays", None}
    assert {each.entity_id for each in after} == {"T-1", None}
    assert repo.rows("from ref_events") == ref_events
    assert repo.value("select count(*) from entities_at(now())") == 1
    assert_equals_fresh_index(repo)

    assert repo.run("forget").stdout.startswith("Nothing to forget")
    repo.git("reset", "--hard", merge)
    assert_equals_fresh_index(repo)


def test_forget_says_what_it_removed_and_names_the_ledgers_that_it_did_not_touch(repo, tmp_path):
    repo.commit(), (gone := repo.commit("Oops", {"a.md": task()}))
    repo.git("worktree", "add", "--detach", tmp_path / "other", "HEAD~1")
    repo.ledger.update()
    repo.run("index", "-C", tmp_path / "other")
    repo.git("reset", "--hard", "HEAD~1")
    done = repo.run("forget")
    assert done.stdout.splitlines()[:2] == [
        f"Forgot 1 commit that no ref reaches: {gone[:7]}",
        "Erased 1 message, 1 file change and 1 version of an entity",
    ]
    assert "worktrees/other/gitledger/ledger.duckdb" in done.stderr
    assert repo.value("select count(*) from entities_at(now())") == 0

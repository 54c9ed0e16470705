"""A ledger that follows a branch and not the checkout, and a mirror that fetches."""

import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from benchmarks.trials import all_views
from gitledger import Window, Workspace
from gitledger.update import mirroring
from tests.support import assert_equals_fresh_index, edited, have_ended, lines, task, wait_until

CODE = lines(30)


@pytest.fixture
def repo(repo):
    """The branch `old` has neither the fix, the task, the settings nor the mailmap of main."""
    repo.commit("Begin", {"a.py": CODE, "pyproject.toml": "[tool.gitledger]\nroles.test = ['a.py']\n"})
    repo.git("branch", "old")
    repo.commit("Plan", {"a.md": task("qa"), "gitledger.toml": 'entities.states.qa = "blocked"'})
    repo.commit("fix: a crash", {"a.py": edited(CODE, line_9="max(9, limit)"), ".mailmap": "Ada L <ada@example.com>"})
    repo.run("index", "--trunk", "main")
    return repo


def test_a_checkout_changes_no_view_and_is_no_event(repo):
    views, events = all_views(repo.ledger), repo.ledger.events()
    for checkout in (["old"], ["--detach", "main~1"]):
        repo.git("checkout", "-q", *checkout)
        assert not repo.ledger.update().is_published
    repo.switch("old")
    repo.run("index", "--rebuild")
    assert (all_views(repo.ledger), repo.ledger.events()) == (views, events)
    assert repo.rows("select state, (select any_value(author) from commits) from entities") == [("blocked", "Ada L")]
    assert "Trunk     main " in repo.run("status").stdout
    assert repo.ledger.check().is_sound

    assert "2 commits left HEAD" in repo.run("index", "--trunk", "HEAD").stdout
    assert repo.json("status")[0]["trunk"] is None
    assert repo.value("select role from files where path = 'a.py'") == "test"
    assert_equals_fresh_index(repo)


def test_edits_to_the_trunks_own_settings_count_and_so_does_an_untracked_file(repo):
    repo.branch("topic")
    repo.commit("Aside")
    repo.write({"gitledger.toml": 'entities.states.qa = "done"'})
    assert repo.value("select state from entities") == "done"
    repo.git("checkout", "-qf", "main")
    repo.ledger.update(trunk="old")
    repo.git("checkout", "-q", "-b", "other", "old")
    repo.commit("Aside"), repo.write({".mailmap": "Untracked <ada@example.com>"})
    assert repo.column("select distinct author from commits") == ["Untracked"]


def test_head_means_the_trunk_in_answers_but_not_in_a_review(repo):
    fix = repo.head()
    repo.switch("old")
    assert repo.ledger.commits_between("HEAD~1", "@") == [fix]
    assert [each.reverts_cleanly for each in repo.ledger.patches(repo.ledger.fixes(Window(range="HEAD^..")))] == [True]
    assert [each["entity_id"] for each in repo.json("board", "--at", "HEAD~1")] == ["T-1"]

    repo.git("checkout", "-q", "--detach", "main")
    repo.commit("Aside", {"b.py": "b = 1\n"})
    repo.write({"a.py": CODE})
    repo.git("add", "a.py")
    whole, staged = repo.json("review"), repo.json("review", "--staged")
    assert [each["hash"] for each in whole["undone"]] == [each["hash"] for each in staged["undone"]] == [fix]
    assert (len(whole["files"]), whole["is_complete"]) == (2, True)
    assert "no indexed ref reaches" in staged["remarks"][0]
    assert not staged["is_complete"]


def test_a_trunk_that_disappears_is_an_error_that_loses_nothing(repo):
    head, generation = repo.head(), repo.ledger.path.resolve()
    assert "no ref nope to follow" in repo.run("index", "--trunk", "nope", status=1).stderr
    repo.switch("old")
    repo.git("branch", "-D", "main")
    for command in ("index", "fixes", "status", "forget", "watch"):
        assert "no ref refs/heads/main to follow" in repo.run(command, status=int(command != "status")).stderr
    assert repo.ledger.path.resolve() == generation
    assert len(repo.json("fixes", "--no-update")) == 1
    repo.git("branch", "main", head)
    assert not repo.ledger.update().is_published


def test_it_may_be_a_remote_or_a_ref_that_the_settings_leave_out(repo):
    clone = repo.clone("clone")
    clone.write({"settings.toml": 'refs = ["refs/tags"]'})
    clone.run("index", "--trunk", "origin", "--config", "settings.toml")
    repo.commit("New")
    clone.git("fetch")
    assert "1 commit landed" in clone.run("index", "--config", "settings.toml").stdout
    assert clone.ledger.status().trunk == "origin/HEAD"


def test_a_branch_comes_before_a_tag_of_its_name(repo):
    repo.git("tag", "old")
    repo.ledger.update(trunk="old")
    assert repo.ledger.trunk == "refs/heads/old"


def test_a_workspace_follows_each_ledgers_trunk(repo):
    workspace = Workspace(repo.path.parent)
    workspace.update(views=["refs"])
    repo.switch("old")
    assert [each.state for each in workspace.status()] == ["current"]
    repo.run("index", "-W", repo.path.parent, "--trunk", "old")
    assert workspace.sql("select count(*) from commits where on_head").rows == [(1,)]


def test_a_mirror_keeps_itself_current_through_faults(repo, watch):
    mirror = repo.clone("mirror", "--mirror")
    daemon = watch(mirror, "--fetch", "0.2s", "--trunk", "main")
    assert daemon.shows("select state from entities", ["blocked"])
    repo.git("branch", "-D", "old")
    assert daemon.shows("select name from refs where kind = 'branch'", ["main"])

    repo.path.rename(away := repo.path.with_name("away"))
    assert daemon.complains("git fetch failed")
    away.rename(repo.path)
    repo.git("branch", "-m", "main", "renamed")
    assert daemon.complains("no ref refs/heads/main to follow")
    repo.git("branch", "-m", "renamed", "main")
    head = repo.commit("New")
    assert daemon.shows("select hash from refs where kind = 'head'", [head])
    daemon.stop()
    assert daemon.err.read_text().count("git fetch failed") == 1


def test_without_the_option_nothing_is_fetched(repo, watch):
    clone = repo.clone("clone")
    repo.commit("New")
    daemon = watch(clone)
    clone.commit("Local")
    assert daemon.shows_head()
    assert not (clone.path / ".git/FETCH_HEAD").exists()


def keep_fetching_until(repo, condition):
    stop = threading.Event()
    (thread := threading.Thread(target=mirroring.keep_fetching, args=[repo.ledger.repository, 0.01, stop])).start()
    try:
        wait_until(condition)
    finally:
        stop.set()
        thread.join()


def test_a_fetch_that_can_move_no_ref_is_reported(repo, caplog):
    keep_fetching_until(repo.clone("bare", "--bare"), lambda: caplog.messages)
    assert "git clone --mirror" in caplog.text


def test_a_fetch_that_hangs_is_ended_and_the_next_gets_longer(repo, monkeypatch, caplog, tmp_path):
    monkeypatch.setattr(mirroring, "MIN_FETCH_TIMEOUT_SECONDS", 0.3)
    clone = repo.clone("clone")
    clone.git("config", "remote.origin.uploadpack", f"echo $$ >> {tmp_path}/started; exec sleep 600 #")
    keep_fetching_until(clone, lambda: "within 0.6 s" in caplog.text and (tmp_path / "started").exists())
    assert "within 0.3 s" in caplog.messages[0]
    assert wait_until(lambda: have_ended(set(map(int, (tmp_path / "started").read_text().split()))))


def test_a_fetch_that_wants_a_password_asks_nobody_and_is_tried_again(repo, monkeypatch, caplog):
    requests = []

    class Doorkeeper(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()

    for name in [name for name in os.environ if name.lower().endswith(("_proxy", "_askpass"))]:
        monkeypatch.delenv(name)
    with HTTPServer(("127.0.0.1", 0), Doorkeeper) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        repo.git("remote", "add", "origin", f"http://127.0.0.1:{server.server_port}/x.git")
        keep_fetching_until(repo, lambda: len(requests) > 2)
        server.shutdown()
    [warning] = caplog.messages
    assert "terminal prompts disabled" in warning

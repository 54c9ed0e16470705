"""`watch --exec` and `events --follow`."""

import json
import shutil
import threading
from contextlib import contextmanager

import psutil
import pytest

from gitledger.store.feed import Bookmark, Feed, end_of_events
from gitledger.update import delivery
from tests.support import have_ended, wait_until

LANDINGS = ("--kind", "commit_landed")


@pytest.fixture
def repo(repo):
    repo.commit("Before")
    repo.ledger.update()
    return repo


class Inbox:
    """A file to which a command appends what it is given."""

    def __init__(self, folder):
        self.file = folder / "inbox"
        self.file.touch()
        self.command = f"cat >> {self.file}"

    def subjects(self):
        return [json.loads(line)["subject"] for line in self.file.read_text().split("\n")[:-1]]

    def gets(self, *subjects):
        wait_until(lambda: len(self.subjects()) >= len(subjects))
        return self.subjects() == list(subjects)


@pytest.fixture
def inbox(tmp_path):
    return Inbox(tmp_path)


@contextmanager
def delivering(repo, command):
    """Deliver in this process, where a test can shorten the pauses."""
    stop, deliverer = threading.Event(), delivery.Delivery(repo.ledger.store, command, ["commit_landed"])
    (thread := threading.Thread(target=deliverer.run, args=[stop])).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def test_it_begins_at_its_first_start_and_goes_on_behind_the_last_success(repo, watch, inbox):
    hostile = "$(touch pwned); `touch pwned` '\" \\ é"
    daemon = watch(repo, "--exec", f"{inbox.command}; echo noise", *LANDINGS, "--format", "json")
    repo.commit(hostile)
    assert inbox.gets(hostile)
    wait_until(lambda: len(daemon.lines()) == 2)
    daemon.stop()
    assert not (repo.path / "pwned").exists()
    assert daemon.err.read_text() == "noise\n"
    first, second = map(json.loads, daemon.lines())
    assert (first["events"], second["events"]) == ([], repo.json("events")[-len(second["events"]) :])
    assert json.loads(inbox.file.read_text()) in second["events"]

    repo.commit("Seen by another command"), repo.run("sql", "select 1"), repo.commit("Not seen yet")
    daemon = watch(repo, "--exec", "exit 3", *LANDINGS)
    assert daemon.complains("the command failed with status 3 on event")
    daemon.process.kill()
    daemon.process.wait()
    watch(repo, "--exec", inbox.command, *LANDINGS)
    assert inbox.gets(hostile, "Seen by another command", "Not seen yet")


def test_a_command_that_hangs_holds_up_no_update_and_ends_with_the_daemon(repo, watch, inbox):
    daemon = watch(repo, "--exec", f"{inbox.command}; sleep 600 & wait", *LANDINGS)
    repo.commit("One")
    assert inbox.gets("One")
    repo.commit("Two")
    assert daemon.shows_head()
    children = psutil.Process(daemon.process.pid).children(recursive=True)
    assert "sleep" in [child.name() for child in children]
    daemon.stop()
    assert wait_until(lambda: have_ended({child.pid for child in children}))
    watch(repo, "--exec", inbox.command, *LANDINGS)
    assert inbox.gets("One", "One", "Two")


def test_a_command_that_fails_is_tried_again_with_growing_pauses(repo, inbox, monkeypatch, caplog, tmp_path):
    monkeypatch.setattr(delivery, "FIRST_PAUSE_SECONDS", 0.01)
    with delivering(repo, f"{inbox.command}; test $(wc -l < {inbox.file}) -gt 3"):
        repo.commit("One"), repo.commit("Two")
        repo.ledger.update()
        assert inbox.gets("One", "One", "One", "One", "Two")
    assert [each.split()[-2] for each in caplog.messages] == ["0.01", "0.02", "0.04"]


def test_what_waits_to_be_delivered_is_forgotten_too(repo, inbox, tmp_path):
    with delivering(repo, f"{inbox.command}; until test -e {tmp_path}/go; do sleep 0.02; done"):
        repo.commit("Under way"), repo.commit("Secret")
        repo.ledger.update()
        assert inbox.gets("Under way")
        repo.git("reset", "--hard", "HEAD~1")
        repo.ledger.forget()
        (tmp_path / "go").touch()
        assert inbox.gets("Under way", None)


def test_a_command_that_takes_long_is_reported(repo, monkeypatch, caplog):
    monkeypatch.setattr(delivery, "SECONDS_UNTIL_REPORTED", 0.01)
    with delivering(repo, "sleep 0.5"):
        repo.commit()
        repo.ledger.update()
        wait_until(lambda: caplog.messages)
    assert caplog.text.count("still runs for event") == 1


def test_wrong_options_and_a_damaged_bookmark_end_it_at_once(repo):
    for options in (["--exec", " "], [*LANDINGS], ["--fetch", "5"], ["--fetch", "0s"]):
        repo.run("watch", *options, status=2)
    assert "no kind of event" in repo.run("watch", "--exec", "true", "--kind", "x", status=1).stderr
    (repo.ledger.store.folder / "delivered.json").write_text('{"event_id": ')
    assert "delivered.json is damaged" in repo.run("watch", "--exec", "true", status=1).stderr


def test_no_setting_names_a_command(repo):
    repo.write({"gitledger.toml": 'exec = "touch pwned"'})
    assert "unknown key exec" in repo.run("watch", status=1).stderr


def test_a_feed_starts_again_with_a_ledger_that_was_made_anew(repo):
    feed = Feed(repo.ledger.store, Bookmark())
    assert list(feed.read()) == repo.ledger.events()
    assert not feed.read()
    shutil.rmtree(repo.ledger.path.parent)
    assert not feed.read()
    assert [each.kind for each in feed.read(repo.ledger.update().events)] == ["indexed"]


def test_a_feed_goes_back_with_a_ledger_that_was_restored(repo, tmp_path, caplog):
    folder = repo.ledger.path.parent
    shutil.copytree(folder, tmp_path / "backup", symlinks=True)
    feed = Feed(repo.ledger.store, end_of_events(repo.ledger.store))
    repo.commit("One")
    repo.ledger.update()
    assert len(feed.read()) == 4
    shutil.rmtree(folder)
    (tmp_path / "backup").rename(folder)
    assert not feed.read()
    repo.commit("Two")
    events = repo.ledger.update().events
    assert feed.read() == list(events)
    assert "made anew or restored" in caplog.text


def test_a_first_start_after_the_link_was_lost_gets_no_earlier_event(repo):
    repo.ledger.path.unlink()
    feed = Feed(repo.ledger.store, end_of_events(repo.ledger.store))
    repo.commit("New")
    repo.ledger.update()
    assert {each.subject for each in feed.read()} == {"New"}


def test_following_updates_by_itself_only_while_no_daemon_does(repo, watch):
    follower = watch(repo, "--follow", *LANDINGS, "--format", "json", command="events")

    def has_printed(*subjects):
        return wait_until(lambda: [json.loads(line)["subject"] for line in follower.lines()] == list(subjects), 15)

    repo.commit("Alone")
    assert has_printed("Before", "Alone")
    daemon = watch(repo)
    repo.commit("Beside")
    assert has_printed("Before", "Alone", "Beside")
    assert wait_until(lambda: "1 commit landed" in daemon.lines()[-1])
    daemon.stop()
    repo.commit("Alone again")
    assert has_printed("Before", "Alone", "Beside", "Alone again")
    follower.stop()
    assert follower.err.read_text() == ""


def test_following_ends_at_a_limit_or_when_asked_to(repo):
    assert len(repo.run("events", "--follow", "--limit", 2, "--format", "csv").stdout.splitlines()) == 3
    stop = threading.Event()
    events = repo.ledger.follow(repo.ledger.last_event_id(), kind="commit_added", stop=stop, update=False)
    repo.commit("New")
    repo.ledger.update()
    assert next(events).subject == "New"
    stop.set()
    assert list(events) == []

"""Damage is named, and nothing loses ref history that any file still has."""

import shutil
import subprocess
import sys

import duckdb
import pytest

from gitledger import Ledger
from gitledger.errors import DamagedLedgerError
from gitledger.store.integrity import checksum_file, record_checksum
from tests.support import Repo, assert_equals_fresh_index, run

HISTORY = "select name || ' ' || kind from ref_events where name like 'brief%'"
EARLIER, ALL = ["brief created", "brief deleted"], ["brief created", "brief deleted", "brief2 created"]
SAVED = "saved its later ref events (1), and saved its later commits (1)"


@pytest.fixture(scope="module")
def original(shared_repo):
    """The generation before has the events EARLIER. The current one has ALL, and a commit that git has pruned."""
    repo = shared_repo
    repo.commit("A subject that is stored once")
    repo.git("branch", "brief")
    repo.ledger.update()
    repo.git("branch", "-D", "brief")
    repo.ledger.update()
    repo.git("branch", "brief2", repo.git("commit-tree", "-p", "HEAD", "-m", "Pruned", "HEAD^{tree}"))
    repo.ledger.update()
    repo.git("branch", "-D", "brief2")
    repo.prune()
    return repo


@pytest.fixture
def repo(original, tmp_path):
    return original.copy(tmp_path / "repo")


def overwrite(file, offset):
    file.chmod(0o644)
    with file.open("r+b") as stream:
        stream.seek(offset)
        stream.write(b"\xde\xad\xbe\xef")


def truncate(file, size):
    file.chmod(0o644)
    file.write_bytes(file.read_bytes()[:size])


def tamper(file, statement):
    file.chmod(0o644)
    with duckdb.connect(file) as connection:
        connection.execute(statement)


DAMAGE = {
    "deleted": lambda file: file.unlink(),
    "emptied": lambda file: truncate(file, 0),
    "cut short": lambda file: truncate(file, 20_000),
    "header overwritten": lambda file: overwrite(file, 8),
    "rows overwritten": lambda file: [overwrite(file, at) for at in range(20_000, file.stat().st_size, 1 << 18)],
}


def test_a_sound_ledger_passes_and_is_left_alone(repo, tmp_path):
    before = repo.ledger.path.resolve()
    for options in ([], ["--repair"]):
        [found] = repo.json("check", *options)
        assert (found["is_sound"], found["is_compared_with_git"], found["faults"]) == (True, True, [])
    assert "not compared with git" in run("check", "--db", repo.ledger.path, cwd=tmp_path).stdout
    assert repo.ledger.path.resolve() == before


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_named_and_repaired_from_the_generation_before(repo, damage):
    current = repo.ledger.path.resolve()
    DAMAGE[damage](current)
    files = set(repo.ledger.store.folder.glob("*.duckdb"))
    for command in (["index"], ["index", "--rebuild"], ["fixes", "--no-update"], ["status"], ["check"]):
        said = repo.run(*command, status=1).stderr
        assert f"is damaged: {current.name}" in said
        assert "check --repair" in said
    assert set(repo.ledger.store.folder.glob("*.duckdb")) == files

    assert "going on from" in repo.run("check", "--repair").stdout
    assert (current.parent / "set-aside" / current.name).exists() == (damage != "deleted")
    assert repo.column(HISTORY) == [*ALL, "brief2 deleted"]
    assert repo.ledger.check().faults == ()


@pytest.mark.parametrize(
    "garbage", ["", "[]", '{"updates": [{"update_id": 3, "colour": 1}], "ref_events": [], "events": []}']
)
def test_if_its_journal_is_damaged_too_only_what_one_update_saw_is_lost(repo, garbage):
    repo.ledger.path.resolve().unlink()
    repo.ledger.store.generations.journals_after(0)[-1].write_text(garbage)
    assert "could not read its events" in repo.run("check", "--repair").stdout
    assert repo.column(HISTORY) == EARLIER
    assert not repo.ledger.update().is_published


def test_a_repair_saves_what_the_damaged_generation_still_gives(repo):
    current = repo.ledger.path.resolve()
    tamper(current, "update raw.commits set subject = 'Wrong' where subject != 'Pruned'")
    assert not repo.ledger.check().is_sound
    assert f"{current.name}: {SAVED}" in repo.ledger.check(repair=True).repairs
    assert repo.column(HISTORY) == [*ALL, "brief2 deleted"]
    assert repo.value("select count(*) from raw.commits where subject = 'Pruned'") == 1
    assert_equals_fresh_index(repo)


@pytest.mark.parametrize("obstacle", ["a broken ref", "no repository", "another repository", "a lost link"])
def test_what_a_repair_did_not_get_to_save_the_next_update_does(repo, tmp_path, obstacle):
    path = repo.ledger.path
    tamper(path.resolve(), "create table stray (x int)")
    if obstacle == "a broken ref":
        repo.write({".git/refs/heads/bad": "1" * 40})
        repo.run("check", "--repair", status=1)
        repo.write({".git/refs/heads/bad": None})
    elif obstacle == "no repository":
        run("check", "--repair", "--db", path, cwd=tmp_path)
    elif obstacle == "another repository":
        Repo.create(tmp_path / "other").run("check", "--repair", "--db", path, status=1)
    else:
        path.unlink()
    assert SAVED in repo.run("index").stderr
    assert repo.column(HISTORY) == [*ALL, "brief2 deleted"]
    assert repo.run("index", "--rebuild").stderr == ""


def test_a_backup_that_was_written_through_the_link_replaces_no_intact_generation(repo):
    current, older = repo.ledger.store.generations.newest_first()
    current.chmod(0o644)
    shutil.copyfile(older, repo.ledger.path)
    assert "is not as it was written" in repo.run("index", "--rebuild", status=1).stderr
    assert older.exists()


def test_a_damaged_draft_is_not_published(repo):
    repo.ledger.prepare_update()
    [draft] = repo.ledger.store.scratch.iterdir()
    overwrite(draft, 20_000)
    assert repo.column(HISTORY) == [*ALL, "brief2 deleted"]


def test_damage_that_an_update_would_not_touch_is_not_passed_on(repo):
    """Two updates would otherwise delete the last intact generation."""
    current = repo.ledger.path.resolve()
    tamper(current, "create table raw.filler as select md5(range::varchar) as text from range(100000)")
    record_checksum(current)
    with duckdb.connect(current, read_only=True) as connection:
        [(block,)] = connection.sql("select max(block_id) from pragma_storage_info('raw.filler')").fetchall()
    overwrite(current, 3 * 4096 + block * (1 << 18) + 100)
    assert "is damaged" in repo.run("sql", "--no-update", "select max(len(text)) from raw.filler", status=1).stderr
    for _ in ("with a checksum", "without"):
        with pytest.raises(DamagedLedgerError):
            repo.ledger.update()
        checksum_file(current).unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("statement", "view"),
    [
        ("update raw.file_changes set additions = 7", "file_changes"),
        ("update derived.verdicts set category = 'fix'", "fixes"),
        ("drop view hunks", "hunks"),
    ],
)
def test_wrong_rows_in_an_intact_file_are_found_and_read_again(repo, statement, view):
    current = repo.ledger.path.resolve()
    tamper(current, statement)
    record_checksum(current)
    assert f"the view {view} differs from a fresh index" in repo.ledger.check().faults
    assert repo.ledger.check(repair=True).is_sound
    assert repo.column(HISTORY) == [*ALL, "brief2 deleted"]
    assert_equals_fresh_index(repo)


def test_a_damaged_older_generation_is_set_aside_and_nothing_else_changes(repo):
    current, older = repo.ledger.store.generations.newest_first()
    truncate(older, 100)
    assert repo.ledger.check(repair=True).repairs == (f"set aside {older.parent / 'set-aside' / older.name}",)
    assert repo.ledger.path.resolve() == current


def test_with_no_intact_generation_a_repair_starts_afresh_and_deletes_nothing(repo):
    files = repo.ledger.store.generations.newest_first()
    for file in files:
        truncate(file, 100)
    repo.ledger.path.unlink()
    assert "no generation is intact" in repo.run("index", status=1).stderr
    assert "could not read its ref events" in repo.run("check", "--repair").stdout
    assert {file.name for file in (repo.ledger.store.folder / "set-aside").iterdir()} == {file.name for file in files}
    assert_equals_fresh_index(repo)


@pytest.mark.parametrize("is_newest_damaged", [False, True])
def test_a_lost_link_is_restored(repo, is_newest_damaged):
    newest = repo.ledger.path.resolve()
    repo.ledger.path.unlink()
    if is_newest_damaged:
        overwrite(newest, 8)
    repo.commit()
    assert "going on from the newest intact generation" in repo.run("index").stderr
    repo.commit()
    assert repo.column(HISTORY) == [*ALL, "brief2 deleted"]
    assert (newest.parent / "set-aside" / newest.name).exists() == is_newest_damaged


def test_a_backup_in_place_of_the_link_deletes_no_generation(repo):
    files = repo.ledger.store.generations.newest_first()
    repo.ledger.path.unlink()
    shutil.copyfile(files[1], repo.ledger.path)
    for _ in range(3):
        repo.commit()
        repo.ledger.update()
    assert {file.name for file in (repo.ledger.store.folder / "set-aside").iterdir()} == {file.name for file in files}


def test_a_ledger_that_another_program_holds_for_writing(repo, tmp_path):
    repo.ledger.update()  # Now the ledger knows where the copied repository is.
    path = shutil.copyfile(repo.ledger.path, tmp_path / "copy.duckdb")
    script = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        for command in (["index"], ["check", "--repair"]):
            said = repo.run(*command, "--db", path, status=1).stderr
            assert "holds" in said
            assert "open it read-only" in said
        other.communicate(b"\n")
    assert Ledger(repo.path, db=path).check().is_sound


def test_a_repair_leaves_a_file_alone_that_is_no_ledger(repo, tmp_path):
    (tmp_path / "notes").write_text("precious")
    assert "not a ledger" in repo.run("check", "--repair", "--db", tmp_path / "notes", status=1).stderr
    assert (tmp_path / "notes").read_text() == "precious"
    assert "there is no ledger" in repo.run("check", "--db", tmp_path / "nothing", status=1).stderr


def test_a_damaged_blank_ledger_in_the_cache_is_not_used(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert "migrating" in repo.run("index", "-v", "--db", tmp_path / "1").stderr
    assert "migrating" not in repo.run("index", "-v", "--db", tmp_path / "2").stderr
    [blank] = (tmp_path / "cache/gitledger").iterdir()
    overwrite(blank, 20_000)
    assert "migrating" in repo.run("index", "-v", "--db", tmp_path / "3").stderr
    monkeypatch.setenv("XDG_CACHE_HOME", str(blank))  # No folder can be made below a file.
    repo.run("index", "--db", tmp_path / "4")

"""A ledger of an earlier release opens whole, and an upgrade redoes only what has changed."""

import csv
import io
import json
import resource
import shutil
import zlib

import pytest

from gitledger import Config, Ledger, Workspace, catalog, sqlfiles
from gitledger.config import FixesConfig
from gitledger.store.database import Database
from gitledger.store.integrity import checksum_file
from gitledger.update import deriving
from tests.later_release import LaterRelease, work_done
from tests.released import (
    COMMANDS,
    make_history,
    make_workspace,
    released_answers,
    unpack_data_set,
    unpack_ledger,
    view_as_text,
)
from tests.support import Repo, assert_equals_fresh_index, lines, run

ORPHAN = "An orphan that git has pruned"
# Format 1 cut a criterion at the end of its first line. Reading it again corrects that.
WRAPPED_CRITERION = f"'works {' '.join(lines(9).splitlines())}'"
JUDGEMENTS = {"verdicts", "copy_signatures", "copy_groups", "changelog_claims", "feature_hints"}
OVER_PATHS = {"paths", "entity_paths", "path_kinds", "entity_identity", *JUDGEMENTS}
OVER_ENTITIES = {"merged_entities", *OVER_PATHS}
OVER_COMMITS = {"people", "persons", "releases", "named_ids", "messages", "picked_runs", "agents", *JUDGEMENTS}
MEASURED_AGAIN = ("bug_origins", "affected_releases")
RELEASES = {"format-1": 1, "format-2": 2, "format-2-by-54b3f83": 2}
"""The format of each. The first two are by the commits that brought their formats."""


@pytest.fixture
def history(tmp_path):
    return make_history(tmp_path / "repo")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("indexed") / "repo"
    return make_history(path, lambda: Ledger(path).update())


@pytest.fixture
def indexed(original, tmp_path):
    return original.copy(tmp_path / "repo")


@pytest.fixture
def later(tmp_path):
    return LaterRelease(tmp_path / "later")


def assert_has_released_views(connection, release, source="views", without=()):
    for view, released in released_answers(release)[source].items():
        if view in without:
            continue
        assert connection.sql(f"from {view}").columns[: len(released["columns"])] == released["columns"]
        rows = view_as_text(connection, view, released["columns"])
        if release == "format-1":
            rows = [row.replace(WRAPPED_CRITERION, "works") for row in rows]
        wanted = released["rows"]
        if view in MEASURED_AGAIN:
            place = released["columns"].index("confidence")
            rows, wanted = ([without_value(row, place) for row in each] for each in (rows, wanted))
        if view == "affected_releases":  # It has gained the releases that cannot be ruled out.
            rows = [row for row in rows if row in wanted]
        assert rows == wanted, view


def without_value(row, place):
    values = row.split(", ")
    return values[:place] + values[place + 1 :]


def assert_only_gains_columns(command, answer, released):
    readers = {
        "json": json.loads,
        "csv": lambda text: list(csv.DictReader(io.StringIO(text))),
        "jsonl": lambda text: [json.loads(line) for line in text.splitlines()],
    }
    read = readers.get(command[-1], lambda text: [{"line": line} for line in text.splitlines()])
    rows, old_rows = read(answer), read(released)
    width = len(old_rows[0])
    if command[0] == "schema":  # Its rows are columns, whose descriptions may be reworded.
        rows, width = rows[: len(old_rows)], 2
    assert sorted(repr([*row.items()][:width]) for row in rows) == sorted(
        repr([*row.items()][:width]) for row in old_rows
    )


@pytest.mark.parametrize(("release", "format_version"), RELEASES.items())
def test_a_released_ledger_opens_whole(tmp_path, release, format_version):
    history = make_history(tmp_path / "repo", format_version=format_version)
    unpack_ledger(release, history.ledger.path)
    assert not history.ledger.is_current()
    update = history.ledger.update()
    assert (update.is_published, update.commits_added, update.commits_removed, update.refs_moved) == (True, 0, 0, 0)
    assert history.ledger.status().format_version == sqlfiles.format_version()
    with history.ledger.connect() as connection:
        assert_has_released_views(connection, release)
    for command in COMMANDS * (format_version > 1):  # Format 1 has a corrected criterion, which the views allow for.
        released = released_answers(release)["commands"][" ".join(command)]
        assert_only_gains_columns(command, history.run(*command).stdout, released)
    orphan = "from raw.commits join raw.{} using (hash) select path where subject = ? order by 1"
    assert history.column(orphan.format("file_changes"), ORPHAN) == ["plan/lost.md", "src/lost.py"]
    assert history.column(orphan.format("entity_versions"), ORPHAN) == ["plan/lost.md"]
    history.commit()
    assert_equals_fresh_index(history)


def test_an_upgrade_leaves_no_derived_table_that_nothing_keeps_up(tmp_path, indexed):
    history = make_history(tmp_path / "released", format_version=2)
    unpack_ledger("format-2-by-54b3f83", history.ledger.path)
    history.ledger.update()
    tables = "select table_name from duckdb_tables() where schema_name = 'derived' order by 1"
    assert history.column(tables) == indexed.column(tables)


def test_format_1_has_only_its_changed_layers_and_a_misread_name_read_again(history):
    unpack_ledger("format-1", history.ledger.path)
    history.write({".mailmap": b"Rene <rene@example.com> Ren\xe9 <r@example.com>\n"})
    read, _ = work_done(history.run("index", "-v"))
    assert read == {"changes, entities": 6, "commits, changes, entities": 1}
    assert history.value("select author from commits where subject = 'Old'") == "Rene"


@pytest.mark.parametrize(("release", "format_version"), RELEASES.items())
def test_a_released_ledger_answers_with_no_repository_and_no_writing(tmp_path, release, format_version):
    path = unpack_ledger(release, tmp_path / "shelf/ledger.duckdb")

    def ask(*arguments):
        def forbid_writing():  # Permissions do not bind root.
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

        return run(*arguments, "--db", path, cwd=tmp_path, preexec_fn=forbid_writing).stdout

    answers = released_answers(release)["commands"]
    for command in COMMANDS if format_version == 1 else [("features",)]:  # Each upgrades a copy, which is slow.
        assert_only_gains_columns(command, ask(*command, "--no-update"), answers[" ".join(command)])
    [status] = json.loads(ask("status", "--format", "json"))
    assert (status["format_version"], status["entity_count"]) == (format_version, 2)
    assert status["commit_count"] == {1: 7, 2: 9}[format_version]
    assert list(path.parent.iterdir()) == [path]
    run("report", "--no-update", "--db", path, cwd=tmp_path)
    ledger = Ledger(tmp_path, db=path)
    with ledger.connect() as connection, ledger.reading() as upgraded:
        assert_has_released_views(connection, release)
        assert_has_released_views(upgraded.connection, release)


def test_format_2_has_only_its_changed_layers_read_again_and_keeps_its_deep_layers(tmp_path):
    history = make_history(tmp_path / "repo", format_version=2)
    unpack_ledger("format-2", history.ledger.path)
    assert work_done(history.run("index", "-v"))[0] == {"changes, entities, lines, functions": 9}
    assert {"lines", "functions"} <= set(history.ledger.status().layers)
    assert all(
        released_answers("format-2")["views"][view]["rows"] for view in ("bug_origins", "blame", "function_changes")
    )


def test_the_last_release_with_all_deep_layers_has_only_its_changed_layers_read_again(tmp_path):
    history = make_history(tmp_path / "repo", format_version=2)
    unpack_ledger("format-2-by-54b3f83", history.ledger.path)
    assert work_done(history.run("index", "-v"))[0] == {"changes, entities, lines, functions, words": 9}
    assert {"lines", "functions", "words"} <= set(history.ledger.status().layers)


def test_the_last_releases_data_set_opens_whole(tmp_path):
    unpack_data_set("format-2-by-54b3f83", tmp_path)
    with Workspace(tmp_path).connect() as connection:
        assert_has_released_views(connection, "format-2-by-54b3f83", "data_set")


def test_a_released_data_set_opens_whole_without_its_repositories_and_with_them(tmp_path):
    unpack_data_set("format-2", tmp_path)
    with Workspace(tmp_path).connect() as connection:
        assert_has_released_views(connection, "format-2", "data_set")
        assert connection.sql("select distinct is_security from fixes").fetchall() == [(None,)]
    listed = json.loads(run("fixes", "-W", tmp_path, "--no-update", "--format", "json").stdout)
    assert len(listed) == len(released_answers("format-2")["data_set"]["fixes"]["rows"]) == 3

    unpack_ledger("format-2", make_workspace(tmp_path, 2).ledger.path)
    assert Workspace(tmp_path).update().written == ["api", "org/web"]
    with Workspace(tmp_path).connect() as connection:
        # The second repository is indexed anew, so its refs are first seen today.
        assert_has_released_views(connection, "format-2", "data_set", without=["ref_events"])
        assert connection.sql("select count(*) from ref_events where name = 'doomed'").fetchall() == [(2,)]


def test_a_damaged_ledger_of_format_1_is_salvaged(history):
    path = unpack_ledger("format-1", history.ledger.path)
    checksum_file(path).write_text("wrong")
    assert history.ledger.check(repair=True).is_sound
    assert history.column("select kind from ref_events where name = 'doomed'") == ["created", "deleted"]
    assert history.value("select count(*) from raw.commits where subject = ?", ORPHAN) == 1


def test_an_upgrade_keeps_the_old_file_for_one_update(history):
    before = unpack_ledger("format-1", history.ledger.path).read_bytes()
    history.ledger.update()
    assert history.ledger.store.generations.newest_first()[1].read_bytes() == before


def test_a_released_ledger_of_another_repository_is_refused(repo, tmp_path):
    repo.commit("unrelated")
    path = unpack_ledger("format-1", tmp_path / "ledger.duckdb")
    before = path.read_bytes()
    assert "another repository" in repo.run("index", "--db", path, status=1).stderr
    assert path.read_bytes() == before


def test_what_a_layer_extracts_changes_only_with_its_version(history):
    """If this fails, raise the layer's version in the catalog, or stored ledgers will keep the old facts."""
    digests = {}
    for layer in (layer for layer in catalog.LAYERS if not layer.is_deep):
        rows = [sorted(map(repr, history.rows(f"from {table}"))) for table in catalog.layer_tables(layer)]
        digests[layer.name, layer.version] = zlib.crc32(repr(rows).encode())
    assert digests == {("commits", 1): 2574699956, ("changes", 10): 2138159141, ("entities", 5): 1640529731}


def test_a_mended_parser_reaches_old_rows_and_no_other_layer(indexed, later):
    later.edit("gitledger/topics/entities/layer.py", "title=snapshot.title", "title=snapshot.title.upper()")
    later.raise_version("entities")
    assert work_done(later.run(indexed, "index", "-v")) == ({"entities": 7}, OVER_ENTITIES)
    assert later.csv(indexed, "select title from entities order by 1") == ["LOG IN", "LOG OUT"]
    later.run(indexed, "check")
    assert "newer version" in indexed.run("index", status=1).stderr


def test_a_layer_may_gain_a_column(indexed, later):
    later.edit("sql/history/layer.sql", "    hash varchar,\n", "    tree varchar,\n    hash varchar,\n")
    later.edit("gitledger/topics/history/layer.py", "body=header.body,", "body=header.body, tree=header.tree,")
    later.raise_version("commits")
    assert work_done(later.run(indexed, "index", "-v")) == ({"commits": 7}, OVER_COMMITS)
    assert later.csv(indexed, "select subject from raw.commits where tree is null") == [ORPHAN]


def test_a_migration_may_rename_a_column(indexed, later):
    later.write(f"sql/format/{sqlfiles.format_version() + 1:03}.sql", "alter table raw.trailers rename key to label;")
    later.edit("sql/history/layer.sql", "key varchar", "label varchar")
    later.edit("sql/history/views/trailers.sql", "select hash, key,", "select hash, label as key,")
    later.edit("sql/people/steps/authors.sql", "lower(key)", "lower(label)")
    later.edit("gitledger/topics/history/layer.py", "key=key", "label=key")
    assert later.csv(indexed, "select key from trailers", "--no-update") == ["Co-authored-by"]
    indexed.commit("New\n\nSee: this")
    assert work_done(later.run(indexed, "index", "-v")) == ({"commits, changes, entities": 1}, {"people", "persons"})
    assert later.csv(indexed, "select key from trailers order by 1") == ["Co-authored-by", "See"]


def test_reworded_comments_make_nothing_anew(indexed, later):
    later.edit("sql/history/views/trailers.sql", "One row per trailer", "A row for each trailer")
    later.edit("sql/history/derived/history.sql", "-- The commits that", "-- Those commits that")
    later.edit("sql/files/rules.sql", "\n\n", "\n-- More.\n")
    assert work_done(later.run(indexed, "index", "-v")) == ({}, set())
    assert "A row for each trailer" in later.run(indexed, "schema").stdout


def test_a_changed_rule_makes_anew_what_names_it(indexed, later):
    later.edit("gitledger/topics/files/roles.py", '("source", language', '("example", language')
    assert work_done(later.run(indexed, "index", "-v")) == ({}, OVER_PATHS)
    assert later.csv(indexed, "select role from files where path = 'src/auth.py'") == ["example"]


def test_a_changed_rule_for_fixes_judges_again_and_reads_no_commit(indexed, later):
    later.edit("gitledger/topics/fixes/judging/rulings.py", "_DECLARED = 0.9", "_DECLARED = 0.75")
    assert work_done(later.run(indexed, "index", "-v")) == ({}, {"verdicts", "changelog_claims"})
    assert later.csv(indexed, "select confidence from fixes") == ["0.75"]


def test_a_changed_rule_or_setting_holds_in_a_ledger_with_no_repository(indexed, later, tmp_path):
    indexed.commit("Mend it")
    indexed.ledger.update()
    (shelf := tmp_path / "shelf").mkdir()
    shutil.copyfile(indexed.ledger.path, shelf / "ledger.duckdb")
    shutil.rmtree(indexed.path)
    (shelf / "settings.toml").write_text('fixes.keywords = ["mend"]')
    query = (
        "sql",
        "select confidence from fixes order by 1",
        "--db",
        "ledger.duckdb",
        "--no-update",
        "--format",
        "csv",
    )
    assert run(*query, cwd=shelf).stdout.split() == ["confidence", "0.9"]
    assert run(*query, "--config", "settings.toml", cwd=shelf).stdout.split() == ["confidence", "0.8", "0.9"]
    later.edit("gitledger/topics/fixes/judging/rulings.py", "_DECLARED = 0.9", "_DECLARED = 0.75")
    assert later.run(Repo(shelf), *query).stdout.split() == ["confidence", "0.75"]


def test_named_settings_hold_within_another_repository_and_write_nothing(deep_repo, original, monkeypatch):
    deep_repo.import_commits([(f"Mend it {number}", {"a.py": b"def f(): return %d\n" % number}) for number in range(9)])
    deep_repo.ledger.update()
    monkeypatch.setattr(deriving, "BATCH_SIZE", 2)
    monkeypatch.setattr(Database, "run", refusing_to_spill)

    def count(view, **settings):
        with Ledger(original.path, db=deep_repo.ledger.path, config=Config(**settings)).reading() as database:
            return next(database.ask(f"select count(*) from {view}").rows)[0]

    assert (count("fixes"), count("fixes", fixes=FixesConfig(keywords=("mend",)))) == (0, 9)
    assert (count("functions"), count("functions", roles={"vendored": ("a.py",)})) == (1, 0)


def refusing_to_spill(database, name, **parameters):
    assert name != "store.drop_cache"
    database.rows(name, **parameters)


def test_a_constant_that_sql_takes_from_python_is_a_rule_too(indexed, later):
    later.edit("gitledger/topics/people/letters.py", '"lodhi"', '"wodhi"')
    assert later.csv(indexed, "select rules.searchable('Łuk')") == ["wuk"]


@pytest.mark.parametrize(
    ("file", "text", "read", "made_anew"),
    [
        ("gitledger.toml", 'fixes.keywords = ["mend"]', {}, {"settings", "verdicts", "changelog_claims"}),
        ("gitledger.toml", 'roles.doc = ["src/"]', {}, {"settings", *OVER_PATHS}),
        ("gitledger.toml", 'entities.exclude = ["b.md"]', {"entities": 1}, OVER_ENTITIES),
        ("gitledger.toml", 'entities.states.ready = "active"', {}, {"settings"}),
        (".mailmap", "Bob <bo@example.com>", {}, {"people", "persons"}),
        ("gitledger.toml", 'releases = ["v*"]', {}, {"settings", "releases", "changelog_claims"}),
        ("gitledger.toml", 'fixes.copies.abcd = "1234"', {}, {"settings", "copy_groups", "changelog_claims"}),
        ("gitledger.toml", 'fixes.causes.abcd = "1234"', {}, {"settings"}),
    ],
)
def test_a_setting_redoes_only_what_depends_on_it(indexed, file, text, read, made_anew):
    indexed.write({file: text})
    assert work_done(indexed.run("index", "-v")) == (read, made_anew)
    assert_equals_fresh_index(indexed)


def test_derived_tables_may_change_their_columns(indexed, later):
    """No update makes those of `blame` anew while `lines` is not built, and `--no-update` makes none of these."""
    later.edit("sql/lines/derived/blame.sql", "path varchar, start_line", "path varchar, width integer, start_line")
    later.edit("sql/lines/views/blame.sql", "derived.line_runs", "derived.line_runs where width > 0")
    later.edit("sql/files/derived/paths.sql", "role varchar)", "role varchar, depth integer)")
    later.edit(
        "sql/files/views/files.sql", "left join merged using (path)", "left join merged using (path) order by depth"
    )
    later.edit("sql/settings/derived/settings.sql", "(pattern varchar", "(wildcard varchar")
    later.edit("sql/releases/derived/releases.sql", "select pattern", "select wildcard")
    later.edit("gitledger/topics/settings/derived/settings.py", '"pattern"', '"wildcard"')
    for options in (["--no-update"], []):
        assert later.csv(indexed, "select role from files where path = 'src/auth.py'", *options) == ["source"]

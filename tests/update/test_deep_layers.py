"""Deep layers, tried on a later release that has one: the length of each subject."""

import duckdb
import pytest

from tests.later_release import LaterRelease, work_done

EXTRACTOR = """
def make_extractor(readers):
    return lambda commit, rows: rows.add("lengths", hash=commit.header.hash, length=len(commit.header.subject))
"""
UPKEEP = """
def keep_up(database, change):
    database.run("subjects/derived/longest.fill")
"""
DERIVED = """
-- name: tables
create or replace table derived.longest (length integer);
-- name: fill
delete from derived.longest;
insert into derived.longest select max(length) from raw.lengths semi join derived.commits using (hash);
"""
VIEW = """-- lengths: One row per commit.
-- grain: hash
-- length: The length of its subject.
-- longest: The greatest length of all.
create view lengths as
select hash, length, (from derived.longest) as longest from raw.lengths semi join derived.commits using (hash);
"""
LENGTHS = "select length, longest from lengths order by 1"


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    release = LaterRelease(tmp_path_factory.mktemp("later"))
    layer = 'Layer("lengths", "subjects", 1, Detail.HEADER, is_deep=True)'
    derivation = 'Derivation("longest", "subjects", ("history", "lengths"))'
    release.edit("gitledger/catalog.py", "\nVIEWS =", f"\nLAYERS += [{layer}]\nDERIVATIONS += [{derivation}]\nVIEWS =")
    release.write("gitledger/topics/subjects/layer.py", EXTRACTOR)
    release.write("gitledger/topics/subjects/derived/longest.py", UPKEEP)
    release.write("sql/subjects/layer.sql", "create table raw.lengths (hash varchar, length integer);")
    release.write("sql/subjects/derived/longest.sql", DERIVED)
    release.write("sql/subjects/views/lengths.sql", VIEW)
    return release


@pytest.fixture
def repo(repo):
    """Its ledger is from this release, which knows nothing of the layer."""
    repo.commit("abc")
    repo.ledger.update()
    return repo


def assert_is_not_built(later, repo):
    assert "gitledger index --with lengths" in later.run(repo, "sql", "--no-update", LENGTHS, status=1).stderr
    with duckdb.connect(repo.ledger.path, read_only=True) as client:
        for query in (LENGTHS, "select count(*) from lengths", "from commits join lengths using (hash)"):
            with pytest.raises(duckdb.Error, match="gitledger index --with lengths"):
                client.sql(query).fetchall()


def test_a_layer_is_built_when_first_needed_and_kept_up_until_dropped(later, repo):
    assert "--with lengths" in later.run(repo, "sql", "--no-update", LENGTHS, status=1).stderr
    assert work_done(later.run(repo, "index", "-v")) == ({}, set())
    assert_is_not_built(later, repo)

    done = later.run(repo, "sql", "-v", "--format", "csv", LENGTHS)
    assert (done.stdout, work_done(done)) == ("length,longest\n3,3\n", ({"lengths": 1}, {"longest"}))
    repo.commit("abcde")
    assert work_done(later.run(repo, "index", "-v")) == ({"commits, changes, entities, lengths": 1}, set())
    assert later.csv(repo, LENGTHS, "--no-update") == ["3,5", "5,5"]
    later.run(repo, "check")

    later.run(repo, "index", "--without", "lengths")
    assert_is_not_built(later, repo)
    assert later.csv(repo, "select count(*) from (select 1 from raw.lengths union from derived.longest)") == ["0"]
    later.run(repo, "index", "--with", "LENGTHS")
    assert later.csv(repo, LENGTHS, "--no-update") == ["3,5", "5,5"]


def test_export_names_what_is_not_built_and_builds_what_is_asked_for(later, repo, tmp_path):
    assert "Left out lengths" in later.run(repo, "export", "--all", "-o", tmp_path / "all").stderr
    assert (tmp_path / "all/commits.csv").exists()
    assert not (tmp_path / "all/lengths.csv").exists()
    assert "The length of its subject." in later.run(repo, "schema", "lengths").stdout
    later.run(repo, "export", "lengths", "-o", tmp_path / "lengths.parquet")
    assert duckdb.read_parquet(str(tmp_path / "lengths.parquet")).fetchall() == [(repo.head(), 3, 3)]


def test_building_and_dropping_layers_leaves_the_views_as_a_rebuild_defines_them(repo):
    def definitions():
        views = repo.rows("select view_name, sql, comment from duckdb_views() where not internal order by all")
        return views, repo.rows("select table_name, column_name, data_type, comment from duckdb_columns() order by all")

    repo.ledger.update(layers=["functions"])
    repo.ledger.update(layers=["lines"], without=["functions"])
    switched = definitions()
    repo.ledger.update(rebuild=True)
    assert switched == definitions()


def test_an_unknown_layer_is_refused(later, repo):
    assert (
        "The deep layers are lines, functions, words, diffs, lengths"
        in later.run(repo, "index", "--with", "commits", status=1).stderr
    )
    assert "both built and dropped" in later.run(repo, "index", "--with=lengths", "--without=lengths", status=1).stderr

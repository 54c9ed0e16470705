"""The answers of the commands, as methods of `Ledger`."""

import pytest
from attrs import asdict, fields_dict

from gitledger import Feature, FeatureCommit, FixCandidate, GitledgerError, Window
from tests.support import task


@pytest.fixture(scope="module")
def story(shared_repo):
    repo = shared_repo
    repo.commit("feat(auth): log in", {"auth/a.py": "a = 1\n", "a.md": task()})
    repo.git("tag", "v1")
    repo.commit("fix(auth): crash", {"auth/a.py": "a = 2\n", "a.md": task("done")}, author="Bo")
    repo.commit("fix(cart): total", {"cart/b.py": "b = 1\n"})
    repo.ledger.update()
    return repo


def test_features(story):
    def counts(*arguments, **options):
        return [
            (each.feature, each.commit_count, each.fix_count) for each in story.ledger.features(*arguments, **options)
        ]

    assert counts() == [("auth", 2, 1), ("cart", 1, 1)]
    assert counts(Window(range="v1..HEAD~1")) == counts(Window(author="BO@")) == [("auth", 1, 1)]
    assert counts(max_commits=1) == [("cart", 1, 1)]
    assert [each.subject for each in story.ledger.feature_commits("Auth")] == ["fix(auth): crash", "feat(auth): log in"]
    with pytest.raises(GitledgerError, match="no feature 'aut'"):
        story.ledger.feature_commits("aut")


def test_fixes_and_history_take_a_window(story):
    assert [fix.subject for fix in story.ledger.fixes(Window(author="bo"))] == ["fix(auth): crash"]
    assert [fix.subject for fix in story.ledger.fixes(path="cart")] == ["fix(cart): total"]
    assert [event.kind for event in story.ledger.history("T-1", Window(range="v1.."))] == ["attributes"]


def test_history_takes_the_filters_of_its_command(story):
    def kinds(**filters):
        return [event.kind for event in story.ledger.history(**filters)]

    assert kinds() == kinds(type="task,bug") == ["created", "attributes"]
    assert kinds(status="DONE") == kinds(limit=1) == ["attributes"]
    assert kinds(type="bug") == []


def test_an_open_ledger_answers_from_one_snapshot(repo):
    repo.commit("fix: one")
    repo.ledger.update()
    with repo.ledger.open() as opened:
        repo.commit("fix: two")
        repo.ledger.update()
        assert (len(opened.fixes()), len(repo.ledger.fixes())) == (1, 2)


def test_ranges(story):
    assert story.ledger.commits_between("v1") == story.git("rev-list", "v1..").split()
    with pytest.raises(GitledgerError, match="no range"):
        story.ledger.fixes(Window(range="v1"))


@pytest.mark.parametrize(
    ("view", "record"), [("features", Feature), ("feature_commits", FeatureCommit), ("fixes", FixCandidate)]
)
def test_a_record_has_the_columns_of_its_view(story, view, record):
    assert view in [each.view for each in story.ledger.schema()]
    of_the_widest_net = ["is_fix", "fix_chance", "reverts"] * (view == "fixes")
    columns = [each.column for each in story.ledger.columns(view.upper())]
    assert columns + of_the_widest_net == list(fields_dict(record))


def test_status(story, unindexed_repo):
    expected = {"is_current": True, "commit_count": 3, "ref_count": 3, "entity_count": 1, "problems": {}}
    assert asdict(story.ledger.status()).items() >= expected.items()
    assert unindexed_repo.ledger.status().commit_count is None
    assert not unindexed_repo.ledger.store.exists()


def test_each_result_keeps_its_own_rows_and_a_limit_is_not_negative(story):
    with story.ledger.open() as opened:
        first, second = opened.sql("select 1"), opened.sql("select 2")
    assert (first.rows, second.rows) == ([(1,)], [(2,)])
    for question in (story.ledger.history, story.ledger.fixes):
        with pytest.raises(ValueError, match="limit"):
            question(limit=-1)


def test_notes_as_a_table_are_no_markdown(story):
    assert story.run("notes", "--format", "table").stdout.split()[:3] == ["section", "feature", "title"]

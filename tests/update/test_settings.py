import pytest

from gitledger import Config, EntitiesConfig, Ledger
from gitledger.config import load_config
from gitledger.errors import SettingsError
from tests.support import assert_equals_fresh_index, task


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("colour = 1", "unknown key colour"),
        ("[entities]\ninclud = []", "entities: unknown key includ"),
        ("max_git_commits = '5'", "max_git_commits: expected a whole number"),
        ("max_git_commits = true", "max_git_commits: expected a whole number"),
        ("max_git_commits = -1", "max_git_commits: expected a whole number"),
        ("refs = 'main'", "refs: expected a list"),
        ("fixes.keywords = [1]", "fixes.keywords: expected some text"),
        ("roles.tests = ['x']", "roles.tests: unknown role"),
        ("roles = 3", "roles: expected a table"),
        ("entities = 'all'", "entities: expected a table"),
        ("entities = []", "entities: expected a table"),
        ("features.aliases.rt = 1", "features.aliases.rt: expected some text"),
        ("entities.include = ['*a*a*a*a*a*a*b']", "entities.include: .* wildcards"),
        ("features.aliases = {rt = 'Runtime', runtime = 'core'}", "features.aliases.rt: .* itself an alias"),
        ("fixes.confirmed = ['HEAD~1']", "fixes.confirmed: expected a commit's hash"),
        ("fixes.rejected = ['abc']", "fixes.rejected: expected a commit's hash"),
        ("fixes = {confirmed = ['ABCD12'], rejected = ['abcd']}", "fixes: abcd is both confirmed and rejected"),
        ("packages.cart = 1", "packages.cart: expected some text"),
        ("packages = ['cart']", "packages: expected a table"),
        ("packages.cart = 'libs/../../cart'", "packages.cart: expected a folder of the repository"),
        ("series.aliases = {Shop = 'web', web = ''}", "series.aliases.shop: .* itself an alias"),
        ("refs = [", "Invalid value"),
        ("# " + "x" * 2**20, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_names_the_file_and_the_key(tmp_path, text, named):
    (tmp_path / "gitledger.toml").write_text(text)
    with pytest.raises(SettingsError, match=f"gitledger.toml: {named}"):
        load_config(tmp_path)


def test_where_settings_come_from(tmp_path):
    assert load_config(tmp_path) == Config()
    (tmp_path / "pyproject.toml").write_text("[tool.other\n")
    assert load_config(tmp_path) == Config()
    (tmp_path / "pyproject.toml").write_text("[tool.gitledger]\nmax_git_commits = 1")
    assert load_config(tmp_path).max_git_commits == 1
    (tmp_path / "gitledger.toml").write_bytes(b"\xef\xbb\xbf\r\nmax_git_commits = 2\r\n")
    assert load_config(tmp_path).max_git_commits == 2
    assert load_config(tmp_path, tmp_path / "pyproject.toml").max_git_commits == 1


def test_broken_settings_leave_the_ledger_as_it_was(repo):
    repo.ledger.update()
    before = repo.ledger.path.resolve()
    repo.commit(files={"gitledger.toml": "refs = 1"})
    assert "gitledger.toml: refs" in repo.run("index", status=1).stderr
    assert "nowhere.toml" in repo.run("index", "--config", "nowhere.toml", status=1).stderr
    assert repo.ledger.path.resolve() == before


def test_changed_settings_take_effect_at_the_next_update(repo):
    repo.commit(files={"src/a.c": "a\n", "TODO.md": "- [ ] one\n", "plan/a.md": task(), "plan/b.md": task(id="T-2")})
    repo.branch("release/1")
    repo.commit()
    repo.branch("topic", "main")
    repo.commit()
    repo.switch("main")
    repo.ledger.update()
    settings = """refs = ["release/*"]
        roles.generated = ["src/", "'); drop table x; --"]
        entities = { include = ["TODO.md"], exclude = ["**/b.md"] }"""
    repo.write({"gitledger.toml": settings})
    assert repo.column("select name from refs order by name") == ["HEAD", "release/1"]
    assert repo.value("select role from files where path = 'src/a.c'") == "generated"
    assert repo.column("select entity_id from entities order by 1") == ["T-1", "TODO"]
    assert_equals_fresh_index(repo)
    repo.write({"gitledger.toml": None})
    assert repo.column("select entity_id from entities order by 1") == ["T-1", "T-2"]
    assert repo.value("select count(*) from commits") == 3
    assert_equals_fresh_index(repo)


def test_settings_given_in_python_shape_the_first_read(unindexed_repo):
    unindexed_repo.commit(files={"TODO.txt": "- [x] one\n"})
    ledger = Ledger(unindexed_repo.path, config=Config(entities=EntitiesConfig(include=("*.txt",))))
    assert [event.kind for event in ledger.history("TODO")] == ["created"]

"""Groups that a maintainer would recognise: tests, synonyms, strays, batches and other branches."""

import pytest

from tests.support import assert_equals_fresh_index, task


def work(repo, *commits):
    """Commit each (subject, path, ...) on main."""
    repo.import_commits(
        [
            (subject, dict.fromkeys(paths, f"x = {repo.clock}, {number}\n".encode()))
            for number, (subject, *paths) in enumerate(commits)
        ]
    )
    repo.git("reset", "-q", "--hard")


def twice(*paths):
    return [("work", path) for path in paths] * 2


def sizes(repo):
    return dict(repo.rows("select feature, commit_count from features"))


def feature_of(repo, subject):
    return repo.value("select feature from feature_commits where subject = ?", subject)


def test_a_test_counts_towards_what_it_tests(repo):
    tests = {
        "src/test/functional/LexerTest.java": "parse",
        "args_test.go": "args",
        "tests/net_timeouts.rs": "net",
        "tests/conftest.py": "net",
    }
    work(
        repo,
        *twice("src/parse/Lexer.java", "args.go", "src/net/tcp.rs"),
        ("work", "src/net/tcp.rs", "tests/conftest.py"),
        *((path, path) for path in tests for _ in range(2)),
    )
    assert dict(repo.rows("select subject, feature from feature_commits where subject != 'work'")) == tests


def test_the_project_a_manifest_and_a_dot_folder_are_no_features(repo):
    work(
        repo,
        *twice("src/shop/app.py", "src/shop/cart.py", "src/shop/__init__.py", "shop.py", ".devcontainer/run.sh"),
        *[("go.mod: tidy", "src/shop/cart.py"), ("shop: polish", "src/shop/cart.py")] * 2,
    )
    assert set(sizes(repo)) == {"app", "cart"}


def test_the_project_is_also_known_by_links_to_it(repo):
    work(repo, *twice("cobra.go", "args.go", "flags.go"))
    assert "cobra" in sizes(repo)
    work(repo, *[("work\n\nSee https://github.com/spf13/cobra/issues/1", "args.go")] * 2)
    assert set(sizes(repo)) == {"args", "flags"}


def test_a_stray_joins_its_nearest_group(repo):
    work(
        repo,
        *twice("a.py", "b.py", "b.py"),
        ("oops: by chance", "a.py"),
        ("by folder", "c.py"),
        ("feat(meant): alone", "d.py"),
        ("far away", "tools/e.py"),
    )
    subjects = ["by folder", "feat(meant): alone", "far away"]
    assert [feature_of(repo, subject) for subject in subjects] == ["b", "meant", "tools"]
    assert "oops" not in sizes(repo)


@pytest.fixture
def synonyms(repo):
    pairs = {"rt": "runtime", "headers": "header", "http1": "h1", "ref": "reflog", "http": "http2"}
    for busier, other in pairs.items():
        path = f"{busier}.c"
        work(repo, *[(f"{busier}: a", path)] * 3, *[(f"{other}: b", "log.c" if other == "reflog" else path)] * 2)
    return repo


def test_synonyms_fold_if_names_and_files_agree(synonyms):
    assert sizes(synonyms) == {"rt": 5, "headers": 5, "http1": 5, "ref": 3, "reflog": 2, "http": 3, "http2": 2}
    assert [row["scope"] for row in synonyms.json("features", "Runtime")] == ["runtime"] * 2 + ["rt"] * 3
    assert synonyms.json("features", "runtime", "--since", "1d") == []


def test_aliases_win_over_synonyms(synonyms):
    synonyms.write({"gitledger.toml": 'features.aliases = { rt = "runtime", h1 = "h1", headers = "fields" }'})
    assert sizes(synonyms).items() >= {"runtime": 5, "h1": 2, "http1": 3, "fields": 5}.items()
    assert len(synonyms.json("features", "header")) == 5


def test_the_commits_of_a_pull_request_vote_together(repo):
    work(repo, *twice("auth/a.py", "util/b.py", "net/c.py", "ui/d.py", "db/e.py") * 5)
    for message, feature in [("Merge pull request #1 from a/topic", "auth"), ("Merge branch 'topic'", "util")]:
        repo.branch("topic")
        helper = repo.commit("helper", {"util/b.py": message})
        repo.commit("use it", {"auth/a.py": message})
        repo.commit("use it more", {"auth/a.py": message * 2})
        repo.switch("main")
        repo.merge("topic", message=message)
        assert repo.value("select feature from feature_commits where hash = ?", helper) == feature


@pytest.mark.parametrize("mention", [" for PROJ-7", "\n\nPart of work-1."])
def test_the_commits_of_a_task_vote_together(repo, mention):
    repo.commit("plan", {"a.md": task(id="WORK-1")})
    work(repo, *twice("auth/a.py", "util/b.py", "net/c.py", "ui/d.py", "db/e.py") * 5)
    work(repo, *((f"step{mention}", path) for path in ("util/b.py", "auth/a.py", "auth/a.py")))
    assert repo.column("select feature from feature_commits where subject like 'step%'") == ["auth"] * 3


def test_a_range_may_lie_on_another_branch_which_teaches_head_nothing(repo):
    work(repo, ("feat(auth): a", "a.py"), ("work", "a.py"), *twice("b.py"), ("work", "c.py"))
    repo.git("tag", "v1")
    before = repo.rows("from feature_commits order by hash")
    repo.branch("stable")
    repo.commit("feat(auth): b", {"b.py": "z = 1\n"})
    for number, (subject, path) in enumerate([("learnt", "a.py"), *[("fix(old): b", "b.py"), ("c", "c.py")] * 3]):
        repo.commit(subject, {path: f"y = {number}\n"})
    repo.switch("main")
    assert repo.rows("from feature_commits order by hash") == before
    assert {group["feature"] for group in repo.json("features")} == set(sizes(repo)) == {"auth", "b"}
    groups = repo.json("features", "--range", "v1..stable")
    assert [(group["feature"], group["commit_count"], group["fix_count"]) for group in groups] == [
        ("c", 3, 0), ("old", 3, 3), ("auth", 2, 0),
    ]  # fmt: skip
    assert len(repo.json("features", "old", "--range", "v1..stable")) == 3
    assert "no feature 'old'" in repo.run("features", "old", status=1).stderr
    assert_equals_fresh_index(repo)


def test_no_name_holds_a_bracket(repo):
    work(repo, ("fix({react,vue}-query): a", "a.ts"), ("feat: b", "app/[id]/page.ts"), ("feat: c", "app/[id]/page.ts"))
    assert feature_of(repo, "fix({react,vue}-query): a") == "react-query"
    assert [name for name in sizes(repo) if set(name) & set("[]{}")] == []


def test_a_package_is_one_feature_with_and_without_the_projects_name_which_is_none(repo):
    streams = [
        (f"{scope}: work", "shop-stream/map.rs")
        for scope in ("stream", "stream", "stream", "shop-stream", "shop-stream")
    ]
    others = [(f"{name}: work", f"shop/{name}/core.rs") for name in ("net", "sync")] * 4
    work(repo, *streams, *others, *[("shop: tidy the net", "shop/net/core.rs")] * 2)
    assert sizes(repo) == {"stream": 5, "net": 6, "sync": 4}


def test_a_living_test_does_not_go_with_a_folder_that_is_long_gone(repo):
    work(repo, *twice("clients/list.rb", "clients/set.rb", *(f"src/{name}.c" for name in ("t_list", *"abcdefg"))))
    repo.commit("Drop the clients", {"clients/list.rb": None})
    work(repo, ("Test lists", "tests/list.tcl"))
    assert feature_of(repo, "Test lists") == "t_list"

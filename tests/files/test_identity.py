from datetime import timedelta

from tests.support import assert_equals_fresh_index, lines

HISTORY = "select current_path, path, change from file_history order by date, path"


def test_history_follows_renames_and_a_new_file_is_another(repo):
    repo.commit(files={"a.py": lines(20), "gone.py": "x\n"})
    repo.move("a.py", "b.py")
    repo.move("b.py", "src/C.PY")
    repo.commit(files={"a.py": "new\n", "gone.py": None})
    repo.commit(files={"gone.py": "back\n", "src/C.PY": lines(21)})
    assert repo.rows(HISTORY) == [
        ("src/C.PY", "a.py", "added"), (None, "gone.py", "added"),
        ("src/C.PY", "b.py", "renamed"),
        ("src/C.PY", "src/C.PY", "renamed"),
        ("a.py", "a.py", "added"), (None, "gone.py", "deleted"),
        ("gone.py", "gone.py", "added"), ("src/C.PY", "src/C.PY", "modified"),
    ]  # fmt: skip
    assert repo.rows("select path, directory, extension, updated_at - created_at from files order by path") == [
        ("a.py", None, "py", timedelta(0)),
        ("gone.py", None, "py", timedelta(0)),
        ("src/C.PY", "src", "py", timedelta(hours=4)),
    ]


def test_a_file_keeps_its_key_through_renames_and_a_new_one_has_another(repo):
    repo.commit(files={"a.py": lines(20)})
    key = repo.value("select file_key from files")
    repo.move("a.py", "b.py")
    repo.commit(files={"a.py": lines(9, "new")})
    keys = dict(repo.rows("select path, file_key from files"))
    assert keys["b.py"] == key != keys["a.py"]
    repo.commit(files={"b.py": None})
    assert repo.column("select change from file_history where file_key = ? order by date", key) == [
        "added",
        "renamed",
        "deleted",
    ]


def test_a_subtree_merge_of_equal_files_follows_each_to_its_own_place(repo):
    repo.commit(files={"main.py": "pass\n"})
    repo.git("checkout", "-q", "--orphan", "library")
    names = [f"{package}/__init__.py" for package in "abc"]
    repo.commit(files={"main.py": None} | dict.fromkeys(names, ""))
    repo.switch("main")
    repo.ledger.update()
    repo.git("merge", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "library")
    repo.git("read-tree", "--prefix=lib/", "-u", "library")
    repo.commit("Merge the library", {})
    moves = dict(repo.rows("select path, current_path from file_history where path != 'main.py'"))
    assert moves == {name: f"lib/{name}" for name in names}
    assert_equals_fresh_index(repo)


def test_a_file_that_moves_back(repo):
    repo.commit(files={"a.py": lines(20)})
    repo.move("a.py", "b.py")
    repo.move("b.py", "a.py")
    assert repo.column("select current_path from file_history") == ["a.py"] * 3


def test_a_branch_that_edits_a_file_after_its_path_was_reused(repo):
    repo.commit(files={"a.py": lines(20)})
    repo.git("branch", "side")
    repo.move("a.py", "b.py")
    repo.commit(files={"a.py": "new\n"})
    repo.switch("side")
    repo.commit(files={"a.py": lines(21)})
    repo.commit(files={"a.py": lines(22)})
    repo.switch("main")
    repo.merge("side", {"a.py": "new\n", "b.py": lines(22)})
    assert [row[0] for row in repo.rows(HISTORY)] == ["b.py", "b.py", "a.py", "b.py", "b.py"]


def test_imported_histories_that_pass_through_a_path_in_use(repo):
    own = [repo.commit(files={"Cargo.toml": lines(20)})]
    for name in ("signal", "process"):
        repo.git("checkout", "-q", "--orphan", name)
        repo.git("rm", "-qrf", ".")
        start = repo.commit(files={"Cargo.toml": lines(20, name)})
        repo.move("Cargo.toml", f"{name}/Cargo.toml")
        repo.switch("main")
        repo.merge(name)
        repo.ledger.update()
    own += [repo.commit(files={"Cargo.toml": lines(size)}) for size in (21, 22)]
    current_paths = dict(repo.rows("select hash, current_path from file_history"))
    assert [current_paths[each] for each in (*own, start)] == ["Cargo.toml"] * 3 + ["process/Cargo.toml"]
    assert_equals_fresh_index(repo)


def test_a_branch_that_deletes_a_file_and_restores_it(repo):
    repo.commit(files={"a.py": lines(20)})
    repo.branch("side")
    repo.commit(files={"a.py": None})
    repo.commit(files={"a.py": lines(20)})
    repo.switch("main")
    repo.commit(files={"a.py": lines(21)})
    repo.merge("side")
    assert repo.column("select current_path from file_history") == ["a.py"] * 4


def test_a_merge_that_moves_a_new_file_after_its_folder(repo):
    repo.commit(files={"d/a.py": lines(20)})
    repo.branch("side")
    repo.commit(files={"d/n.py": "1\n"})
    repo.commit(files={"d/n.py": "2\n"})
    repo.switch("main")
    repo.move("d/a.py", "e/a.py")
    repo.merge("side")
    assert repo.column("select current_path from file_history where path = 'd/n.py'") == ["e/n.py"] * 2


def test_of_two_renames_the_one_that_the_merge_keeps_counts(repo):
    repo.commit(files={"a.py": lines(20)})
    repo.branch("side")
    repo.move("a.py", "kept.py")
    repo.switch("main")
    repo.move("a.py", "dropped.py")
    repo.merge("side", {"dropped.py": None})
    assert [row[0] for row in repo.rows(HISTORY)] == ["kept.py", "kept.py", None]


def test_hotspots_and_coupling(repo):
    repo.commit("start", {"old.py": lines(20), "b.py": "1\n", "vendor/v.py": "1\n", "x.min.js": "1\n"})
    repo.move("old.py", "a.py")
    repo.commit("fix: it", {"a.py": lines(22), "b.py": "2\n"}, author="Bo")
    repo.commit("fix: bot", {"a.py": lines(23), "b.py": "3\n"}, author="renovate[bot]")
    repo.commit("sweep", {"a.py": lines(24)} | {f"docs/{number}.md": "x" for number in range(30)})
    assert repo.rows("select * exclude (last_date) from hotspots") == [
        ("a.py", 4, 1, 2, 23),
        ("b.py", 2, 1, 2, 3),
    ]
    assert repo.rows("from coupling order by path") == [("a.py", "b.py", 2, 2 / 3), ("b.py", "a.py", 2, 1)]


def test_a_merge_that_keeps_one_side_changes_where_a_file_is(repo):
    repo.commit(files={"a.py": lines(20)})
    repo.branch("side")
    repo.commit(files={"other.py": "pass\n"})
    repo.switch("main")
    repo.move("a.py", "b.py")
    repo.ledger.update()
    repo.merge("side", {"b.py": None, "a.py": lines(20)})
    assert repo.column("select path from files order by 1") == ["a.py", "other.py"]
    assert_equals_fresh_index(repo)

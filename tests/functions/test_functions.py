"""The layer `functions`: outlines in each language, and the views over them."""

import os
import sys

import pytest

from benchmarks.functions import compare_with_ast
from gitledger.topics.functions.grammars import grammar_of
from gitledger.topics.functions.outline import MAX_SOURCE_BYTES, find_functions
from tests.support import ROOT, assert_equals_fresh_index, lines

# Each source with the name, the first and the last line of its functions.
OUTLINES = {
    "a.py": (
        "class A:\n    @one\n    # Why.\n    @two(1)\n    async def b(self):\n        def c():\n            pass\n"
        "        return lambda: 1\n\ndef d(): ...\n",
        "A.b 2 8, A.b.c 6 7, d 10 10",
    ),
    "a.js": (
        "export function a() {\n  run(() => 1, function b() {});\n}\nconst c =\n  async () => {};\n"
        "class D {\n  @log\n  e() {}\n  f = () => 1;\n}\nD.prototype.g = function other() {};\n"
        "const h = { i() {}, 'j': () => 1, k: { *l() {} } };\n",
        "a 1 3, a.b 2 2, c 4 5, D.e 7 8, D.f 9 9, D.g 11 11, h.i 12 12, h.j 12 12, h.k.l 12 12",
    ),
    "a.ts": (
        "namespace N {\n  abstract class A<T> {\n    @one()\n    @two\n    b(): void {}\n    abstract c(): void;\n"
        "    private d = (x: T) => x;\n  }\n}\nfunction e(x: 1): void;\nfunction e(x) {}\n",
        "N.A.b 3 5, N.A.d 7 7, e 11 11",
    ),
    "a.tsx": ("const App = (props: P) => (\n  <b>{props.x}</b>\n);\n", "App 1 3"),
    "a.rs": (
        "impl<T> Drop for &mut io::A<T> {\n    /// Doc.\n    #[inline]\n    // Why.\n    #[cold]\n    fn b() {\n"
        "        fn c() {}\n    }\n}\ntrait D { fn e(); fn f() {} }\ncfg_rt! {\n    mod g { cfg_io! {\n"
        "        #[test]\n        fn h() {}\n    } }\n}\n",
        "A.b 3 8, A.b.c 7 7, D.f 10 10, g.h 13 14",
    ),
    "a.go": (
        "package p\nfunc A() {\n\tgo func() {}()\n}\nfunc (s *Stack[T]) Push(x T) {}\nfunc (Point) X() {}\n",
        "A 2 4, Stack.Push 5 5, Point.X 6 6",
    ),
    "A.java": (
        "package p;\nclass A {\n  A() {}\n  @Override\n  public void b() {\n  }\n"
        "  interface C { void d(); default void e() {} }\n  enum F { G { void h() {} } }\n}\n",
        "A.A 3 3, A.b 4 6, A.C.e 7 7, A.F.G.h 8 8",
    ),
    "a.c": (
        "int a(void);\n__attribute__((cold))\nstatic char **\nb(int x)\n{\n}\n"
        "#if X\nvoid (*c(int s))(int) {}\n#endif\n",
        "b 2 6, c 8 8",
    ),
    "a.CPP": (
        "namespace n::m {\ntemplate <class T>\nT& A<T>::b() const {}\nstruct C {\n  ~C() {}\n"
        "  [[nodiscard]]\n  bool operator==(C) {}\n  void d();\n};\n}\n",
        "n.m.A.b 2 3, n.m.C.~C 5 5, n.m.C.operator== 6 7",
    ),
    "A.cs": (
        "namespace N;\nclass A {\n  [Fact]\n  void B() {\n    int C() => 1;\n  }\n"
        "  int D { get { return 1; } set; }\n  int E => 2;\n  A() {}\n}\n",
        "A.B 3 6, A.B.C 5 5, A.D.get 7 7, A.E 8 8, A.A 9 9",
    ),
    "a.rb": (
        "module M\n  class A::B < C\n    def d?\n    end\n    def self.e = 1\n  end\nend\n",
        "M.A.B.d? 3 4, M.A.B.e 5 5",
    ),
    "a.php": (
        "<p>Hi</p><?php\nnamespace N;\nfunction a() {}\nabstract class B {\n  #[Route]\n  public function c() {\n  }\n"
        "  abstract function d();\n}\n",
        "a 3 3, B.c 5 7",
    ),
    "values.jsx": (
        "const Badge = forwardRef((props, ref) => 1);\nconst Row = React.memo(React.forwardRef(function Row() {}));\n"
        "const Page = connect(() => 1);\nconst sums = rows.map((row) => 1), timer = setTimeout(() => 1);\n"
        "export default function () {\n  const save = useCallback(() => {}, []);\n}\n"
        "a.b ??= (() => 1);\nclass C { d = debounce(() => {}); #e() {} }\n",
        "Badge 1 1, Row 2 2, Page 3 3, default 5 7, default.save 6 6, a.b 8 8, C.d 9 9, C.#e 9 9",
    ),
    "values.tsx": (
        "const Badge = forwardRef<A, B>((props) => <b />);\nconst a = (async () => {}) satisfies Load;\n"
        "const b = { c() {} } as const;\nexport default class { d() {} }\nexport default function e() {}\n"
        "export default handle(async () => {});\nexport default memo(function F() {});\n",
        "Badge 1 1, a 2 2, b.c 3 3, default.d 4 4, e 5 5, default 6 6, F 7 7",
    ),
    "values.go": (
        "package p\nvar now = func() {}\nvar (\n\troot = &cobra.Command{\n\t\tRunE: func() {},\n\t}\n"
        '\tby = map[string]T{"a": {Run: func() {}}}\n)\nfunc New() {\n\tvar f = func() {}\n'
        "\tuse(T{Run: func() {}})\n}\n",
        "now 2 2, root.RunE 5 5, by.a.Run 7 7, New 9 12",
    ),
    "Values.java": (
        "class A {\n  F b = x -> x;\n  F C = new F() { void d() {} };\n  void e() { F f = x -> x; }\n}\n",
        "A.b 2 2, A.C.d 3 3, A.e 4 4",
    ),
    "values.hpp": (
        "class SHOP_API Cart : public Base {\n  Q_OBJECT\n public slots:\n  Cart() = default;\n"
        "  Cart(Cart&) = delete;\n  virtual void a() = 0;\n  int size() { auto b = [] {}; }\n};\n"
        "TEST(Cart, Adds) {}\nTEST(Cart, Drops) {}\nauto c = [] {};\nstruct UUID final { UUID(int) {} };\n"
        'void d() try {} catch (...) {}\nTEST_CASE("it adds", "[cart]") {\n  SECTION("one") {}\n}\n',
        "Cart.size 7 7, TEST.Cart.Adds 9 9, TEST.Cart.Drops 10 10, c 11 11, UUID.UUID 12 12, d 13 13, "
        "TEST_CASE.it adds 14 16",
    ),
    "Values.cs": (
        "class A {\n  int this[int i] { get => 1; set {} }\n  int this[string s] => 1;\n"
        "  event E B { add {} remove {} }\n  event E C { add {} }\n  Func<int> d = () => 1;\n}\n",
        "A.this.get 2 2, A.this.set 2 2, A.this 3 3, A.B.add 4 4, A.B.remove 4 4, A.C.add 5 5, A.d 6 6",
    ),
    "values.rb": (
        "A = Struct.new(:x) do\n  def b; end\n  define_method(:c) { 1 }\n  scope :d, -> { 1 }\nend\n"
        'E = ->(x) { x }\nF = lambda do\nend\nG = LIST.map { 1 }\ndefine_method("is_#{x}") { 1 }\n',
        "A.b 2 2, A.c 3 3, A.d 4 4, E 6 6, F 7 8",
    ),
    "values.php": (
        "<?php\n$a = fn() => 1;\nclass B {\n  public int $c { get => 1; }\n"
        "  function d() { $e = function () {}; }\n}\n",
        "a 2 2, B.c.get 4 4, B.d 5 5",
    ),
}
CHANGES = "select name, change, additions, deletions from function_changes where hash = ? order by name"
HISTORIES = "select path, name, commit_count, fix_count, author_count from functions order by all"


@pytest.fixture
def repo(deep_repo):
    return deep_repo


def outline(path, source):
    return ", ".join(" ".join(map(str, each[:3])) for each in find_functions(grammar_of(path), source.encode()))


def function(name, size=4, value=0):
    return f"def {name}():\n{lines(size, f'    {name}')}    return {value}\n"


@pytest.mark.parametrize("path", OUTLINES)
def test_each_language_gives_its_named_functions(path):
    source, expected = OUTLINES[path]
    assert outline(path, source) == expected
    assert outline(path, "\ufeff" + source.replace("\n", "\r\n")) == expected


def test_a_file_that_does_not_parse_gives_what_can_be_read():
    assert outline("a.py", "def a():\n    pass\n\n<<<<<<< ours\n\ndef b():\n    pass\n") == "a 1 2, b 6 7"


def test_endless_nesting_is_cut_off():
    assert 50 < len(find_functions(grammar_of("a.js"), b"function a() {" * 5000 + b"}" * 5000)) < 200
    assert outline("a.rs", "m! {" * 2000 + "fn a() {}" + "}" * 2000) == ""


def test_a_changed_line_belongs_to_the_innermost_function(repo):
    source = "X = 1\n@old\ndef outer():\n    def inner():\n        return 1\n    return inner\n"
    first = repo.commit(files={"a.py": source + function("gone"), "notes.txt": source})
    inside = repo.commit(files={"a.py": source.replace("1", "2") + function("gone")})
    last = repo.commit(files={"a.py": function("new", 1) + source.replace("1", "2").replace("@old", "@a\n@b")})

    assert repo.rows(CHANGES, first) == [
        ("gone", "added", 6, 0),
        ("outer", "added", 3, 0),
        ("outer.inner", "added", 2, 0),
    ]
    assert repo.rows(CHANGES, inside) == [("outer.inner", "modified", 1, 1)]
    assert repo.rows(CHANGES, last) == [("gone", "deleted", 0, 6), ("new", "added", 3, 0), ("outer", "modified", 2, 1)]
    assert repo.rows(
        "select name, start_line, end_line, hash from functions join commits on date = last_date order by 2"
    ) == [
        ("new", 1, 3, last),
        ("outer", 5, 10, last),
        ("outer.inner", 8, 9, inside),
    ]
    assert compare_with_ast(repo.ledger) == (5, 5)


def test_a_history_follows_the_files_renames_and_the_functions_moves(repo):
    stays = function("stays", 30)
    repo.commit(files={"a.py": stays + function("moves")})
    repo.commit("fix: crash", {"a.py": stays + function("moves", value=1)}, author="Bo")
    moved = repo.move("a.py", "src/b.py")
    assert repo.rows(CHANGES, moved) == []
    assert repo.rows(HISTORIES) == [("src/b.py", "moves", 2, 1, 2), ("src/b.py", "stays", 1, 0, 1)]

    repo.commit("Split", {"src/b.py": stays, "src/c.py": function("moves", value=1)})
    repo.commit("Another of that name", {"a.py": function("moves")})
    assert repo.rows(HISTORIES) == [
        ("a.py", "moves", 1, 0, 1),
        ("src/b.py", "stays", 1, 0, 1),
        ("src/c.py", "moves", 3, 1, 2),
    ]
    assert_equals_fresh_index(repo)


def test_a_key_stays_through_renames_and_moves(repo):
    def keys():
        return dict(repo.rows("select path, function_key from functions where name = 'moves'"))

    a, b, c = (function(name, 30) for name in "abc")
    repo.commit(files={"a.py": a + function("moves"), "b.py": b, "c.py": c})
    [key] = keys().values()
    repo.move("a.py", "src/a.py")
    repo.git("branch", "parallel")
    repo.commit("Move", {"src/a.py": a, "b.py": b + function("moves")})
    repo.switch("parallel")
    repo.commit("Edit it where it was", {"src/a.py": a + function("moves", value=1)})
    repo.branch("unmerged")
    unmerged = repo.commit(files={"src/a.py": a + function("moves", value=2)})
    repo.switch("main")
    repo.merge("parallel", {"src/a.py": a, "b.py": b + function("moves", value=1)})
    repo.commit("Move on", {"b.py": b, "c.py": c + function("moves", value=1)})
    another = repo.commit("Another where it was", {"src/a.py": a + function("moves")})

    assert keys()["c.py"] == key != keys()["src/a.py"]
    others = "select hash, function_key from function_changes where name = 'moves' and function_key is distinct from ?"
    assert dict(repo.rows(others, key)) == {unmerged: None, another: keys()["src/a.py"]}
    assert repo.value("select commit_count from functions where function_key = ?", key) == 4


def test_changes_are_on_all_refs_and_functions_at_head(repo):
    repo.commit(files={"a.py": function("a")})
    repo.branch("side")
    side = repo.commit(files={"a.py": function("a", value=1), "b.py": function("b")})
    repo.switch("main")
    assert repo.rows(CHANGES, side) == [("a", "modified", 1, 1), ("b", "added", 6, 0)]
    assert repo.rows(HISTORIES) == [("a.py", "a", 1, 0, 1)]
    merge = repo.merge("side", {"b.py": function("b") + function("c")})
    assert repo.rows(CHANGES, merge) == []
    assert repo.rows(HISTORIES) == [("a.py", "a", 2, 0, 1), ("b.py", "b", 1, 0, 1), ("b.py", "c", 0, 0, 0)]


def test_generated_and_vendored_files_are_left_out(repo):
    large = function("a") + "#" * MAX_SOURCE_BYTES
    files = {
        "vendor/a.py": function("a"),
        "a_pb2.py": large,
        "b.py": "# Code generated by b. DO NOT EDIT.\n" + function("b"),
    }
    repo.commit(files=files)
    assert (
        repo.rows("select path from functions union select path from function_changes union select path from problems")
        == []
    )
    repo.write({"gitledger.toml": 'roles.source = ["vendor/"]'})
    assert repo.column("select path from functions union all select path from function_changes") == ["vendor/a.py"] * 2


def test_what_cannot_be_parsed_is_a_problem_and_deletes_no_function(repo):
    repo.commit(files={"a.py": function("a"), "b.py": function("b"), "c.py": function("c")})
    grown = function("a") + "#" * MAX_SOURCE_BYTES
    last = repo.commit(files={"a.py": grown, "b.py": function("b").encode("utf-16"), "c.py": function("c", value=1)})
    bring_back = repo.lose("HEAD:c.py")
    assert repo.rows(CHANGES, last) == repo.rows(HISTORIES) == []
    assert repo.rows("select path, kind, detail from problems where path != 'c.py' order by 1") == [
        ("a.py", "unparsed_source", "the file is larger than 1 MiB, so its functions are unknown"),
        ("b.py", "unparsed_source", "the file is binary or UTF-16, so its functions are unknown"),
    ]
    bring_back()
    assert repo.rows(HISTORIES) == [("c.py", "c", 2, 0, 1)]


def test_without_the_extra_the_error_gives_the_install_command(repo, tmp_path):
    (tmp_path / "tree_sitter.py").write_text("raise ModuleNotFoundError(\"No module named 'tree_sitter'\")")
    without = os.environ | {"PYTHONPATH": f"{tmp_path}:{ROOT}"}
    repo.commit(files={"a.py": function("a")})
    install = f"{sys.executable} -m pip install 'gitledger[functions]'"
    assert install in repo.run("index", env=without, status=1).stderr
    repo.run("index", "--without", "functions", "--with", "lines", env=without)
    assert install in repo.run("sql", "from functions", env=without, status=1).stderr
    assert "Ada" in repo.run("sql", "from blame", env=without).stdout

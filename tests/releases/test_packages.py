"""Repositories that release several packages."""

import json

import pytest

from gitledger import Config, Ledger
from gitledger.report.content import gather
from gitledger.topics.files.roles import is_dependency_file
from gitledger.topics.releases import manifests
from gitledger.topics.releases.derived.packages import MANIFEST_KINDS
from gitledger.topics.releases.manifests import read_manifest
from gitledger.topics.releases.members import Members
from tests.support import assert_equals_fresh_index, lines, task


def cargo(name):
    return f'[package]\nname = "{name}"\n'


def titles(notes):
    return [entry.title for entry in notes.entries]


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("Cargo.toml", '\ufeff[dependencies.x]\r\nname = "x"\r\n[package]\r\nname = "cart"\r\n', "cart"),
        ("Cargo.toml", "[workspace]", None),
        ("pyproject.toml", '[tool.poetry]\nname = "cart"', "cart"),
        ("package.json", '{"author": {"name": "Ada"}, "name": "@shop/cart"}', "@shop/cart"),
        ("go.mod", "// Cart\nmodule example.com/shop/cart/v2\n", "example.com/shop/cart"),
        (
            "pom.xml",
            '<p xmlns="u"><parent><artifactId>a</artifactId></parent><artifactId>cart</artifactId></p>',
            "cart",
        ),
        ("setup.cfg", "[metadata]\nname = cart", "cart"),
        ("setup.py", "setup(\n    name='cart')", "cart"),
        ("pubspec.yaml", "name: cart", "cart"),
        ("Shop.Cart.csproj", "", "Shop.Cart"),
        *((path, "[{<: ", None) for path in ("Cargo.toml", "package.json", "pom.xml", "setup.cfg", "Chart.yaml")),
        ("package.json", '{"name": ["cart"]}', None),
    ],
)
def test_what_a_manifest_declares(path, text, name):
    assert (read_manifest(f"a/{path}", text.encode()).name or None) == name


@pytest.mark.parametrize(
    ("prefix", "declared", "folder"),
    [
        ("cart", {"docs/cart": "cart", "packages/cart": "cart"}, "packages/cart"),
        ("cart", {"apps/cart": "cart-app", "libs/basket": "cart"}, "libs/basket"),
        ("cart", {".": "cart", "packages/cart": "cart"}, "packages/cart"),
        ("cart", {".": "cart", "cart": "cart-site"}, "."),
        ("Shop_Cart", {"x": "@acme/shop-cart", "y": "pay"}, "x"),
        ("extras", {"packages/extras": "shop-extras"}, "packages/extras"),
        ("sdk/metric", {"metric": "metric", "sdk/metric": "metric"}, "sdk/metric"),
        ("cart", {"tests/fixtures/cart": "cart"}, None),
    ],
)
def test_which_manifest_a_prefix_stands_for(prefix, declared, folder):
    manifests = Members(lambda name: json.dumps({"name": name}).encode())
    for place, name in declared.items():
        manifests.put(f"{place}/package.json".removeprefix("./"), name)
    assert manifests.find(prefix) == (folder and f"{folder}/package.json".removeprefix("./"))


@pytest.fixture(scope="module")
def crates(shared_repo):
    """A crate that leaves the root, two that stay where they are, and one that is given up."""
    repo, sizes = shared_repo, iter(range(20, 99))

    def work(message, *folders):
        return repo.commit(message, {f"{folder}/lib.rs": lines(next(sizes)) for folder in folders})

    def tag(*names):
        for name in names:
            repo.git("tag", name)

    manifests = {"Cargo.toml": "shop", "libs/flow/Cargo.toml": "shop-stream", "util/Cargo.toml": "shop-util"}
    repo.commit("Start", {path: cargo(name) for path, name in (manifests | {"old/Cargo.toml": "shop-old"}).items()})
    work("feat: everything", "src", "libs/flow", "util", "old")
    tag("shop-0.1.0", "shop-stream-0.1.0", "shop-util-0.1.0", "shop-old-0.1.0")
    work("feat: at the root", "src")
    work("feat: for util", "util")
    tag("shop-0.1.1")
    work("feat: before the move", "src")
    moved = {"Cargo.toml": "[workspace]", "shop/Cargo.toml": cargo("shop"), "old/Cargo.toml": None, "old/lib.rs": None}
    repo.move("src/lib.rs", "shop/lib.rs", "Move", moved | {"tasks/a.md": task()})
    repo.docs = repo.commit("Explain", {"README.md": "text\n", "tasks/a.md": task("doing")})
    tag("shop-1.0.0")
    repo.branch("1.0.x")
    repo.mend = repo.commit("fix: a spurious wakeup (#7)", {"shop/wake.rs": lines(3)})
    tag("shop-1.0.1")
    repo.switch("main")
    work("feat: more", "shop")
    tag("shop-1.1.0")
    repo.merge("1.0.x")
    tag("shop-1.1.1")
    repo.branch("topic")
    repo.stream = work("wip on T-1", "libs/flow")
    repo.switch("main")
    repo.request = repo.merge("topic", message="Merge pull request #9 from bo/topic\n\nAdd hints")
    tag("shop-1.2.0", "shop-stream-0.1.1")
    repo.pending = work("feat: not yet", "shop")
    repo.ledger.update()
    return repo


def test_a_series_has_the_folder_of_its_manifest_as_of_each_tag(crates):
    folders = dict(crates.rows("select name, folder from releases"))
    assert [folders[name] for name in ("shop-0.1.1", "shop-1.0.0", "shop-stream-0.1.1")] == [None, "shop", "libs/flow"]


@pytest.mark.parametrize(
    ("release", "subjects"),
    [
        ("shop-0.1.1", ["feat: at the root"]),
        ("shop-1.0.0", ["feat: before the move", "Move"]),
        ("shop-1.1.1", ["fix: a spurious wakeup (#7)"]),
        ("shop-1.2.0", []),
        ("shop-stream-0.1.1", ["wip on T-1"]),
    ],
)
def test_a_release_brings_its_packages_commits(crates, release, subjects):
    query = "select subject from release_commits join commits using (hash) where release = ? order by date"
    assert crates.column(query, release) == subjects
    assert crates.ledger.notes(release).commit_count == len(subjects)


def test_a_fix_that_is_merged_upwards_is_listed_and_marked(crates):
    [entry] = crates.ledger.notes("shop-1.1.1").entries
    assert (entry.section, entry.pull_request, entry.shipped_in) == ("fix", "#7", "shop-1.0.1")


def test_a_packages_pull_request_has_the_title_of_its_merge(crates):
    assert titles(crates.ledger.notes("shop-stream-0.1.1")) == ["Add hints"]


def test_a_commits_releases_are_those_of_its_packages_in_show_and_the_report(crates):
    wanted = {
        crates.mend: ["shop-1.0.1", "shop-1.1.1"],
        crates.stream: ["shop-stream-0.1.1"],
        crates.request: ["shop-stream-0.1.1"],
        crates.pending: [],
    }
    assert {each: [row["release"] for row in crates.ledger.show(each).parts["releases"]] for each in wanted} == wanted
    assert [row["release"] for row in crates.ledger.show("T-1").parts["releases"]] == ["shop-stream-0.1.1"]
    with crates.ledger.open() as opened:
        page = gather(opened)
    names, on_page = page["releases"]["name"], dict(zip(*map(page["commits"].get, ("hash", "releases")), strict=True))
    assert {each: [names[place] for place in on_page[each]] for each in wanted} == wanted
    assert [[names[place] for place in own] for own in page["entities"]["releases"]] == [["shop-stream-0.1.1"]]


def test_show_says_why_no_release_has_a_commit(crates):
    assert "Not released yet.\n" in crates.run("show", crates.pending).stdout
    assert "No release brings it: it changes no package" in crates.run("show", crates.docs).stdout


def test_unreleased_is_what_each_living_package_has_not_shipped(crates):
    notes = crates.ledger.notes()
    assert [(part.title, titles(part)) for part in notes.packages] == [
        *(("Unreleased in shop/", ["Not yet"]), ("Unreleased in util/", ["For util"]))
    ]
    assert [(row["series"], row["title"]) for row in crates.json("notes")] == [
        *(("shop", "Not yet"), ("shop-util", "For util"))
    ]
    done = crates.run("notes")
    assert (done.stdout.count("## Unreleased in "), done.stderr) == (2, "2 commits in 2 packages\n")


def test_the_settings_place_a_package(crates, tmp_path, caplog):
    config = Config(packages={"Shop-Stream": ".\\util/", "shop-util": "nowhere"})
    notes = Ledger(crates.path, db=tmp_path / "other.duckdb", config=config).notes("shop-stream-0.1.1")
    assert (notes.folder, titles(notes)) == ("util", ["For util"])
    assert "packages.shop-util: history has no folder 'nowhere'" in caplog.text


@pytest.mark.parametrize("manifest", ["pyproject.toml", "no-manifest.cfg"])
def test_the_root_and_a_package_each_have_their_own(repo, manifest):
    repo.commit(
        "Start", {f"packages/extras/{manifest}": '[project]\nname = "extras"', "docs/extras/a.md": "", "a.py": ""}
    )
    repo.git("tag", "v1.0.0")
    repo.commit("feat: for the root", {"a.py": lines(2)})
    repo.commit("feat: for extras", {"packages/extras/b.py": lines(2)})
    repo.commit("feat: for both", {"a.py": lines(3), "packages/extras/b.py": lines(3)})
    repo.git("tag", "v1.1.0")
    repo.ledger.update()
    repo.commit("Explain", {"README.md": ""})
    repo.git("tag", "extras-v0.2.0")
    assert {row["title"] for row in repo.json("notes", "v1.1.0")} == {"For the root", "For both"}
    assert {row["title"] for row in repo.json("notes", "extras-v0.2.0")} == {"Start", "For extras", "For both"}
    assert "2 commits, besides 1 commit to only other packages" in repo.run("notes", "v1.1.0").stderr
    assert_equals_fresh_index(repo)


@pytest.mark.parametrize("is_split", [True, False], ids=["one series and then one each", "the other way round"])
def test_a_series_for_all_packages_has_their_changes_and_may_end(repo, is_split):
    def release(version, is_together):
        repo.commit(f"feat: for {version}", {"packages/a/x.js": version})
        for prefix in ["v"] if is_together else ["@s/a@", "@s/b@"]:
            repo.git("tag", prefix + version)

    repo.commit("Start", {f"packages/{name}/package.json": f'{{"name": "@s/{name}"}}' for name in "ab"})
    for version in ("5.0.0", "5.1.0", "5.2.0", "5.3.0"):
        release(version, is_together=(version < "5.2") == is_split)
    repo.commit("feat: next", {"packages/b/x.js": "1"})
    repo.commit("Explain", {"README.md": ""})
    repo.ledger.update()
    assert titles(repo.ledger.notes("v5.1.0" if is_split else "v5.3.0")) == ["For 5.1.0" if is_split else "For 5.3.0"]
    notes = repo.ledger.notes()
    wanted = ("Unreleased in packages/b/", 1, 1) if is_split else ("Unreleased", 2, 0)
    assert (notes.title, notes.commit_count, notes.left_out_count) == wanted


def test_a_package_goes_on_when_it_gets_a_prefix_and_when_it_moves(repo):
    repo.commit("Start", {"Cargo.toml": cargo("shop"), "src/lib.rs": lines(9)})
    repo.git("tag", "v0.5.0")
    repo.move("src/lib.rs", "crates/shop/lib.rs", files={"Cargo.toml": "", "crates/shop/Cargo.toml": cargo("shop")})
    repo.git("tag", "shop-v0.6.0")
    repo.move("crates/shop/Cargo.toml", "libs/core/Cargo.toml", files={"crates/shop/lib.rs": None})
    repo.commit("feat: afterwards", {"libs/core/new.rs": lines(3)})
    assert repo.rows("select series, previous from releases order by date") == [("shop", None), ("shop", "v0.5.0")]
    notes = repo.ledger.notes()
    assert (notes.folder, notes.commit_count) == ("libs/core", 2)


def test_the_root_takes_over_from_its_only_package(repo):
    repo.commit("Start", {"Cargo.toml": cargo("shop-parent"), "shop/Cargo.toml": cargo("shop")})
    for names in (["shop-2.3"], ["shop-2.4", "shop-parent-2.4"], ["shop-parent-2.5"]):
        repo.commit(f"feat: for {names[0]}", {"shop/lib.rs": names[0]})
        for name in names:
            repo.git("tag", name)
    assert repo.column("select distinct series from releases") == ["shop-parent"]
    assert titles(repo.ledger.notes("shop-parent-2.5")) == ["For shop-parent-2.5"]


def test_a_folder_without_its_manifest_is_the_roots_again(repo):
    modules = {f"{name}/go.mod": f"module example.com/{name}\n" for name in ("sdk", "log")}
    repo.commit("Start", modules | {"py/setup.py": "setup(name='py')"})
    for name in ("v1.0.0", "sdk/v0.1.0", "log/v0.1.0", "py/v0.1.0"):
        repo.git("tag", name)
    repo.commit("Tidy", {"log/go.mod": None, "py/setup.py": None, "py/pyproject.toml": "[project]\nname = 'py'"})
    for name in ("sdk", "log", "py"):
        repo.commit(f"feat: for {name}", {f"{name}/a.go": lines(3, name)})
    repo.git("tag", "v1.1.0")
    repo.ledger.update()
    assert titles(repo.ledger.notes("v1.1.0")) == ["For log"]
    assert [part.folder for part in repo.ledger.notes().packages] == ["py", "sdk"]


@pytest.mark.parametrize(
    ("files", "tags"),
    [
        ({"include/curl/curl.h": ""}, ["curl-8_0_0", "tiny-curl-7_0_0"]),
        ({"curl/a.c": "", "bindings/py/setup.py": "setup(name='pycurl')"}, ["curl-8_0_0", "pycurl-1.0"]),
        ({"js/package.json": '{"name": "curl"}'}, ["curl-8_0_0"]),
    ],
    ids=["a folder of its name", "one that has no package beside it", "a binding of its name"],
)
def test_a_product_stays_at_the_root(repo, files, tags):
    repo.commit("Start", files)
    for name in tags:
        repo.git("tag", name)
    assert repo.value("select folder from releases where series = 'curl'") is None


def tag(repo, *names):
    for name in names:
        repo.git("tag", name)
    repo.ledger.update()


def test_an_untagged_member_belongs_to_the_releases_that_depend_on_it(repo):
    def needing(name, *others, kind="dependencies"):
        return {
            f"crates/{name}/Cargo.toml": cargo(name) + f"[{kind}]\n" + "".join(f"{each} = '1'\n" for each in others)
        }

    def work_on_all():
        for name in ("core", "deep", "mocks", "tax", "fresh"):
            repo.commit(f"feat: for {name}", {f"crates/{name}/lib.rs": lines(3, f"{name}{repo.clock}")})

    members = needing("core", "deep", "serde") | needing("deep", "mocks", kind="dev-dependencies") | needing("mocks")
    repo.commit("Start", {"Cargo.toml": "[workspace]"} | members | needing("shop", "core", "tax") | needing("tax"))
    tag(repo, "shop-v1.0.0", "tax-v1.0.0")
    work_on_all()
    tag(repo, "shop-v1.1.0", "tax-v1.1.0")
    assert sorted(titles(repo.ledger.notes("shop-v1.1.0"))) == ["For core", "For deep"]
    repo.commit("Wire it up", needing("shop", "core", "tax", "fresh") | needing("fresh"))
    work_on_all()
    repo.ledger.update()
    unreleased = {part.folder: sorted(titles(part)) for part in repo.ledger.notes().packages}
    assert unreleased == {"crates/shop": ["For core", "For deep", "For fresh", "Wire it up"], "crates/tax": ["For tax"]}
    assert_equals_fresh_index(repo)


@pytest.mark.parametrize(
    ("path", "text", "needs"),
    [
        ("Cargo.toml", "[target.'cfg(unix)'.dependencies]\ncore = { package = 'cart' }", ["cart"]),
        ("package.json", '{"peerDependencies": {"cart": "*"}, "devDependencies": {"mocks": "*"}}', ["cart"]),
        ("pyproject.toml", '[project]\ndependencies = ["cart[all]>=1"]', ["cart"]),
        ("go.mod", "module a\nrequire b/cart/v2 v2.0.0\nrequire (\n\tb/tax v1.0.0\n)", ["b/cart", "b/tax"]),
        ("A.csproj", r'<ProjectReference Include="..\Shop.Cart\Shop.Cart.csproj" />', ["Shop.Cart"]),
        ("build.gradle.kts", 'api(project(":a:cart"))\ntestImplementation(project(":mocks"))', ["a:cart"]),
        (
            "pom.xml",
            "<p><dependencies><dependency><artifactId>cart</artifactId></dependency></dependencies></p>",
            ["cart"],
        ),
    ],
)
def test_what_a_manifest_needs(path, text, needs):
    assert list(read_manifest(path, text.encode()).needs) == needs


def test_every_kind_of_manifest_has_a_reader_and_is_a_dependency_file():
    assert {kind.reader for kind in MANIFEST_KINDS.values()} == set(manifests._READERS)
    assert all(is_dependency_file(f"a/{'b' * each.startswith('.')}{each}") for each in MANIFEST_KINDS)


def test_a_nested_package_is_not_its_parents(repo):
    def work(folder):
        repo.commit(f"feat: for {folder}", {f"{folder}/a.go": lines(3, f"at{repo.clock}")})

    repo.commit("Start", {"sdk/go.mod": "module shop/sdk\n"})
    tag(repo, "sdk/v0.9.0")
    work("sdk/metric")
    tag(repo, "sdk/v1.0.0")
    repo.commit("Split", {"sdk/metric/go.mod": "module shop/sdk/metric\n"})
    work("sdk/metric")
    work("sdk/trace")
    tag(repo, "sdk/v1.1.0")
    repo.commit("Explain", {"README.md": ""})
    tag(repo, "sdk/metric/v1.1.0")
    work("sdk/metric")
    repo.ledger.update()
    assert [titles(repo.ledger.notes(f"sdk/v{each}")) for each in ("1.0.0", "1.1.0")] == [
        *(["For sdk/metric"], ["For sdk/trace"])
    ]
    assert repo.ledger.notes().title == "Unreleased in sdk/metric/"


def test_tags_of_dotnet(repo):
    names = ("Shop.Cart", "Shop.Exporter.Csv", "Shop.Exporter.Json")
    repo.commit("Start", {f"src/{name}/{name}.csproj": f"<{name}/>" for name in names})
    tag(repo, "Shop.Cart.2.0.0", "Exporter.Csv-1.1.0")
    assert repo.rows("select series, folder from releases order by 1") == [
        *(("Exporter.Csv", "src/Shop.Exporter.Csv"), ("Shop.Cart", "src/Shop.Cart"))
    ]


def test_a_private_root_is_not_the_member_whose_name_it_has(repo):
    manifests = {"package.json": {"name": "shop", "private": True}, "packages/core/package.json": {"name": "shop"}}
    repo.commit("Start", {path: json.dumps(content) for path, content in manifests.items()})
    tag(repo, "shop@1.0.0")
    assert repo.value("select folder from releases") == "packages/core"


def test_tags_that_are_spelled_differently_are_one_series_if_their_manifests_say_so(repo):
    for name in ("1.3.6", "shop-1.3.7", "1.3.8"):
        repo.commit(f"feat: for {name}", {"Cargo.toml": cargo("shop"), "a.rs": name})
        tag(repo, name)
    assert repo.rows("select series, previous from releases order by date") == [
        *(("", None), ("", "1.3.6"), ("", "shop-1.3.7"))
    ]


def test_a_root_that_is_a_package_never_releases_one_that_has_tags(repo):
    repo.commit("Start", {"Cargo.toml": cargo("shop")} | {f"{name}/Cargo.toml": cargo(name) for name in "ab"})
    tag(repo, "v1.0.0")
    repo.commit("feat: for a", {"a/x.rs": "1"})
    tag(repo, "v1.1.0")
    repo.commit("feat: for the root", {"x.rs": "1"})
    tag(repo, "a-1.2.0", "b-1.2.0")
    assert (titles(repo.ledger.notes("v1.1.0")), titles(repo.ledger.notes())) == ([], ["For the root"])


@pytest.mark.parametrize(
    ("manifest", "text", "ascending"),
    [
        ("package.json", '{"name": "a"}', "1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-beta 1.0.0-dev.2 1.0.0-dev.10 1.0.0"),
        ("pyproject.toml", "[project]\nname = 'a'", "1.0.0-dev.1 1.0.0-beta.1 1.0.0 1.0.0-1"),
        ("Makefile", "", "1.0.0-dev.1 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-beta 1.0.0"),
    ],
)
def test_versions_are_in_their_ecosystems_order(repo, manifest, text, ascending):
    names = [f"v{version}" for version in ascending.split()]
    repo.commit("Start", {manifest: text})
    tag(repo, *names)
    assert dict(repo.rows("select name, previous from releases")) == dict(zip(names, [None, *names], strict=False))


def test_a_package_that_main_has_given_up_goes_on_on_its_branch(repo):
    repo.commit("Start", {f"{name}/Cargo.toml": cargo(name) for name in ("shop", "udp")})
    tag(repo, "shop-0.1.0", "udp-0.1.0")
    repo.branch("old")
    repo.commit("fix: for udp", {"udp/lib.rs": "1"})
    tag(repo, "udp-0.1.1")
    repo.switch("main")
    repo.commit("Give it up", {"udp/Cargo.toml": None})
    tag(repo, "shop-0.2.0")
    assert titles(repo.ledger.notes("udp-0.1.1")) == ["For udp"]

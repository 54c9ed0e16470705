"""What a search takes from a bug report besides its words: the reporter's versions, and a traceback."""

import pytest

from gitledger import Window
from gitledger.topics.search.frames import named_files
from gitledger.topics.search.regressions import NamedRelease, find_regression
from gitledger.topics.search.versions import claims_in

VERSIONS = ["3.9.0", "3.9.5", "3.10.0", "3.10.1", "3.10.2", "3.10.3rc1", "3.10.3", "3.10.4", "3.11.9"]
RELEASES = [NamedRelease(n, f"v{each}", "", "", each, "rc" in each) for n, each in enumerate(VERSIONS)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("works with 3.10.2, crashes with 3.10.3", "3.10.2 3.10.3"),
        ("3.10.2 is fine but v3.10.3 hangs.", "3.10.2 3.10.3"),
        ("# works fine with shop==3.10.2\r\n# crashes with shop==3.10.3 and newer", "3.10.2 3.10.3"),
        ("It works in 3.10.0 and 3.10.1, but not in 3.10.4", "3.10.1 3.10.4"),
        ("It doesn't work on 3.10.3. No errors on 3.10.1.", "3.10.1 3.10.3"),
        ("After upgrading from 3.9.5 to 3.10.1 it fails", "3.9.5 3.10.1"),
        ("Downgrading from 3.10.4 to 3.10.2 helps", "3.10.2 3.10.4"),
        ("Failure introduced from 3.10.1 --> 3.10.2; passing on 3.11.9", "3.10.1 3.10.2"),
        ("It broke between 3.10.0 and 3.10.2", "3.10.0 3.10.2"),
        ("Regression in 3.10.3", "3.10.2 3.10.3"),
        ("This worked before 3.10", "3.9.5 3.10.0"),
        ("It has worked since 3.10.1 but crashes in 3.10.4", "3.10.1 3.10.4"),
        ("Parser fails with 3.10.3 (3.10.1 is fine)", "3.10.1 3.10.3"),
        ("3.10.1 works / 3.10.3 fails", "3.10.1 3.10.3"),
        ("The bug is not present in 3.10.1 but is present in 3.10.3", "3.10.1 3.10.3"),
        ("The parser broke in 3.10.3", "3.10.2 3.10.3"),
        ("Worked until 3.10.3", "3.10.2 3.10.3"),
        ("After upgrading to 3.10.3 it does not work", "3.10.2 3.10.3"),
        ("It doesnt work on 3.10.3. Downgrading to 3.10.2 did not help. 3.10.1 is ok", "3.10.1 3.10.2"),
        ("I upgraded from 3.10.2 and now the parser crashes", None),
        ("Upgrading to 3.10.3 fixed the parser", None),
        ("The bug occurs in 3.10.1 to 3.10.3", None),
        ("It crashes on Python 3.11 and 3.10 but works on 3.9", None),
        ("It crashes with 3.10.3", None),
        ("Fixed in 3.10.3, works with 3.10.2", None),
        ("Works on Python 3.10.2, crashes on Python 3.11.9", None),
        ("works with 7.1, crashes with 7.2", None),
        ("It crashes with 3.10.2 and works with 3.10.3", None),
    ],
)
def test_the_releases_between_which_a_fault_came(text, expected):
    found = find_regression(claims_in(text), RELEASES, text)
    assert (found and f"{found.good.version} {found.bad.version}") == expected


def test_of_several_series_the_one_that_the_text_names_is_meant():
    releases = [
        NamedRelease(n, f"{series}-1.{n}.0", "", series, f"1.{n}.0", False)
        for series in ("shop", "shop-mail")
        for n in range(3)
    ]
    for series in ("shop", "shop-mail"):
        text = f"{series} 1.1.0 works, and 1.2.0 fails"
        assert find_regression(claims_in(text), releases, text).bad.name == f"{series}-1.2.0"


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        ('File "/venv/lib/python3.11/site-packages/shop/app.py", line 3, in run', "src/shop/app.py"),
        ('File "C:\\venv\\Lib\\site-packages\\shop\\app.py", line 3', "src/shop/app.py"),
        ("at /home/a/.cargo/registry/src/x/shop-1.38.0/src/runtime/task.rs:12:5", "shop/src/runtime/task.rs"),
        ("\t/go/pkg/mod/example.com/shop@v1.9.1/context.go:174 +0x61", "context.go"),
        ("at run (/app/node_modules/shop/lib/util.js:12:3)", "packages/shop/lib/util.js"),
        ("at com.shop.cart.Total.add(Total.java:12)", "src/main/java/com/shop/cart/Total.java"),
        ('File "/venv/lib/python3.11/site-packages/other/app.py", line 3', None),
        ("at run (/app/node_modules/other/lib/util.js:12:3)", None),
        ("at run (/app/node_modules/other/index.js:12:3)", None),
        ("at run (/app/node_modules/@acme/till/index.js:12:3)", "index.js"),
        ("\t/usr/local/go/src/net/http/context.go:174", None),
        ("at java.base/java.cart.Total.add(Total.java:12)", None),
    ],
)
def test_a_frame_names_its_file_wherever_that_was_installed(frame, expected):
    paths = ["src/shop/app.py", "tests/app.py", "shop/src/runtime/task.rs", "context.go", "packages/shop/lib/util.js"]
    paths += [f"src/main/java/com/shop/{package}/Total.java" for package in ("cart", "tax")]
    assert list(named_files(frame, [*paths, "index.js"], ["@acme/till"])) == [expected] * bool(expected)


def test_the_commits_between_the_reporters_versions_come_first_even_on_a_maintenance_branch(repo):
    old = repo.commit("fix: crash with many threads", {"shop/pool.py": "a = 1\n", "shop/mail.py": "b = 1\n"})
    repo.git("tag", "v1.0.0")
    repo.branch("1.0.x")
    culprit = repo.commit("Share the context", {"shop/pool.py": "a = 2\n"})
    other = repo.commit("Send mail sooner", {"shop/mail.py": "b = 2\n"})
    repo.git("tag", "v1.0.1")
    repo.switch("main")
    text = 'Crash with many threads\nIt works with {0}1.0.0, crashes with {0}1.0.1\nFile "/venv/shop/pool.py", line 1'
    found = repo.json("search", text.format("shop=="))
    assert ([each["hash"] for each in found["commits"]], found["range"]) == ([culprit, other, old], "v1.0.0..v1.0.1")
    assert "between v1.0.0 and v1.0.1. That range has 2 commits" in repo.run("search", text.format("")).stdout
    assert repo.ledger.search(text.format("yarl==")).range is None
    assert repo.ledger.search("It crashes after upgrading yarl from 1.0.0 to 1.0.1").range is None
    assert repo.ledger.search(text.format(""), Window(range="v1.0.0~0..main")).commits == []
    assert repo.ledger.search(f"{text.format('')} {old[:8]}").commits[0].hash == old

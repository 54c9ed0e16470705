"""Review where people work: in a pull request, and as a command of git."""

import html
import os
import re
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from gitledger.render.markdown import as_text
from tests.review.shop import CART, FAULTY, FIXED
from tests.support import Repo

SCRIPTS = Path(sys.executable).parent


def test_git_runs_it_as_a_command_of_its_own_in_any_folder(shop, fix, monkeypatch):
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    shop.write({CART: FAULTY})
    assert fix[:7] in Repo(shop.path / "tests").git("ledger", "review")


def test_in_a_comment_the_repositorys_text_stays_text(shop):
    hostile, path = "<img src=x> [a](http://x.test) **b** @team \x1b[31m", "shop/`a`|<b>.py"
    shop.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    shop.commit("Add", {path: FAULTY})
    mended = shop.commit(f"fix: {hostile}\n\n# {hostile}\n\n```\n- [ ] x", {path: FIXED}, author="*Bo*")
    shop.write({path: FAULTY})
    comment = shop.run("review", "--format", "markdown").stdout
    page = MarkdownIt().render(comment)
    assert set(re.findall(r"<(\w+)", page)) == {"p", "strong", "ul", "li", "a", "code"}
    assert re.findall(r'href="(.*?)"', page) == [f"https://github.com/acme/shop/commit/{mended}"]
    assert "&lt;img src=x&gt; [a](http://x.test) **b** <code>@team</code>" in page
    assert "\x1b" not in comment + shop.run("review").stdout


@pytest.mark.parametrize(
    "address", ["https://shop.test/bugs?id=7&view=all", "https://shop.test/@shop/cart", "https://shop.test/_a_/b_(c)"]
)
def test_an_address_stays_whole_in_a_comment(shop, address):
    mended = shop.commit(
        f"fix: the limit\n\nSee {address}. {'Word ' * 35}{address}", {CART: FIXED.replace("> 20", ">= 20")}
    )
    shop.write({CART: FIXED})
    page = MarkdownIt().render(shop.run("review", "--format", "markdown").stdout)
    assert mended[:7] in page
    assert set(re.findall(r'href="(.*?)"', page)) == {html.escape(address)}
    assert page.count("https") == page.count(html.escape(address))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("https://a.test/x.", "https://a.test/x."),
        ("see <https://a.test/x>", "see \\<<https://a.test/x>\\>"),
        ("https://a.test/`<img src=x>`", "<https://a.test/>`<img src=x>`"),
        ("HTTP://a.test/x<details>", "<HTTP://a.test/x>\\<details\\>"),
        ("www.a.test/<h1>", "`www.a.test/`\\<h1\\>"),
    ],
)
def test_a_forges_own_link_cannot_swallow_what_escapes_the_text_after_it(text, expected):
    assert as_text(text) == expected

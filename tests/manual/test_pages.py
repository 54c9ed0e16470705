"""The manual's examples print what its pages show."""

import re

import pytest

from tests.manual import example
from tests.manual.pages import BLOCK, PAGES, masked, steps, with_real_output
from tests.support import ROOT

JOB_PAGES = sorted(
    set(re.findall(r"(?m)^\| \[.*?\]\((docs/.*?)\)", (ROOT / "README.md").read_text())) - {"docs/tutorial.md"}
)
"""The pages in the README's table of jobs. The tutorial has to begin with the installation."""


@pytest.fixture(scope="session")
def home(sealed_room, tmp_path_factory):
    example.build(folder := tmp_path_factory.mktemp("example"))
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page, home, tmp_path):
    text = page.read_text()
    assert with_real_output(text, home, tmp_path) == text, "if the new output is right, run `just docs`"


def test_the_readme_lists_the_jobs():
    assert len(JOB_PAGES) >= 9


@pytest.mark.parametrize("page", JOB_PAGES)
def test_a_jobs_page_opens_with_a_command_and_its_output(page):
    text = (ROOT / page).read_text()
    block = BLOCK.search(text)
    assert block
    introduction = re.sub(r"(?m)^#.*", "", text[: block.start()].removesuffix("```console\n")).strip()
    assert "\n\n" not in introduction
    assert len(re.findall(r"[.:?!](?:\s|$)", introduction)) <= 2
    assert any("gitledger" in command and output for command, output in steps(block[0]))


def test_stale_output_is_replaced(home, tmp_path):
    page = "```console\n$ git tag --list 'v1.1.*' |\n  sort -r\n{}```\n"
    assert with_real_output(page.format("v1.1.0\n"), home, tmp_path) == page.format("v1.1.1\nv1.1.0\n")


def test_a_failure_must_be_shown(home, tmp_path):
    with pytest.raises(AssertionError, match="`false` failed"):
        with_real_output("```console\n$ false\n$ true\n```\n", home, tmp_path)


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("09:30:12  1 commit added in 0.31 s", "23:59:59  1 commit added in 12.00 s", True),
        ("09:30:12  1 commit added in 0.31 s", "09:30:12  2 commit added in 0.31 s", False),
        ("2031-01-31T09:30:12.000123+00:00", "2025-12-01T10:00:00+00:00", True),
        ("2025-03-03 09:00:00+00:00", "2025-03-04 09:00:00+00:00", False),
    ],
)
def test_only_what_varies_is_masked(one, other, are_alike):
    assert (masked(one) == masked(other)) == are_alike

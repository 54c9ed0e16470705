"""The manual's examples print what its pages show."""

import pytest

from tests.manual import example
from tests.manual.pages import BLOCK, PAGES, with_real_output


@pytest.fixture(scope="session")
def home(sealed_room, tmp_path_factory):
    example.build(folder := tmp_path_factory.mktemp("example"))
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page, home, tmp_path):
    text = page.read_text()
    assert with_real_output(text, home, tmp_path) == text, "if the new output is right, run `just docs`"

"""The examples of Python in the docstrings and the manual are true."""

import doctest
from importlib import import_module

import pytest

from tests.support import ROOT

MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted(ROOT.glob("gitledger/**/*.py"))
    if ">>> " in path.read_text()
]


@pytest.mark.parametrize("module", MODULES)
def test_examples(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert failed == 0 < attempted


def test_the_manuals_example():
    failed, attempted = doctest.testfile(str(ROOT / "docs/fixes-and-features.md"), module_relative=False)
    assert failed == 0 < attempted

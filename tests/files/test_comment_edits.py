"""A change that leaves the code as it was is no fix, and one that only looks like such a change is."""

import pytest

from gitledger.topics.files.comments import without_comments
from gitledger.topics.files.languages import language_of

PROSE = "".join(f"    Line {number} of the long story.\n" for number in range(12))
PYTHON = f'''"""The module."""

SQL = """
    select 1
"""


def short(x):
    """Halve it."""
    run(
        """select 2"""
    )
    return x / 2  # type: ignore


def long(x):
    """Tell a story.

{PROSE}    """
    first = 1
    second = 2
    third = 3
    mark = "a # b"
    fail("""
{PROSE.replace("Line", "Part")}    """)
'''
C = 'int a = 1; // One.\nchar *b = "x // y";\nf(/* size */ 2);\nint c = /*#__PURE__*/ g();\n'
FILES = {"a.py": PYTHON, "b.c": C, "c.sh": "echo $# ${x#a} # Count.\n"}

# The file, what is replaced in it and by what, and whether that changes code.
EDITS = [
    ("a.py", "  # type: ignore", "", False),
    ("a.py", "The module", "A module", False),
    ("a.py", "Halve it.", "Halve it.\n\n    Exactly.\n    ", False),
    ("a.py", '    """Halve it."""\n', "", False),
    ("a.py", "Tell a", "Tell one", False),
    ("a.py", "Line 5", "Row 5", False),
    ("a.py", "Line 11", "Row 11", False),
    ("a.py", "x / 2  # type: ignore", "x // 2", True),
    ("a.py", "select 1", "select 3", True),
    ("a.py", "select 2", "select 3", True),
    ("a.py", "a # b", "a # c", True),
    ("a.py", "Part 0", "Bit 0", True),
    ("a.py", "Part 11", "Bit 11", True),
    *(("a.py", name, "other", True) for name in ("first", "second", "third", "mark")),
    ("b.c", "One.", "Unity.", False),
    ("b.c", "/* size */", "/* length */", False),
    ("b.c", "1; // One", "2; // Two", True),
    ("b.c", "x // y", "x // z", True),
    ("b.c", "/*#__PURE__*/", "", True),
    ("c.sh", "Count.", "Number.", False),
    ("c.sh", "#a}", "#b}", True),
]


@pytest.fixture(scope="module")
def categories(shared_repo):
    commits = []
    for path, old, new, _ in EDITS:
        commits.append(("reset", {name: text.encode() for name, text in FILES.items()}))
        commits.append(("fix: it", {path: FILES[path].replace(old, new).encode()}))
    shared_repo.import_commits(commits)
    return shared_repo.column("select category from classifications join commits using (hash) order by date")[1::2]


@pytest.mark.parametrize("number", range(len(EDITS)), ids=[edit[1].strip() for edit in EDITS])
def test_edit(categories, number):
    assert categories[number] == ("fix" if EDITS[number][3] else "docs")


def test_an_escaped_quote_opens_no_string():
    assert (
        without_comments(language_of("a.sh"), b'echo \\"a # one" b\necho "\\" # two"')
        == b'echo \\"a \necho "\\" # two"'
    )


def test_a_block_that_is_never_closed_is_code_however_often_it_opens():
    """A search from each opening would take most of an hour."""
    rest = b" /* two // three\n" * 100_000
    assert without_comments(language_of("a.c"), b"a; /* one */ b;" + rest) == b"a;  b;" + rest

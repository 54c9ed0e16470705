"""Reading the entries that projects write: fragments, changesets and the lines of changelogs."""

import pytest

from gitledger.topics.files.changelog_entries import entries_at
from gitledger.topics.files.changelog_names import holds_release_notes, is_fragment
from gitledger.topics.files.roles import role_of
from gitledger.topics.notes.formats import ansible, changesets, scriv, towncrier
from gitledger.topics.notes.formats.common import section_under
from gitledger.topics.notes.formats.markup import headline_of
from gitledger.topics.notes.minimums import raised_minimum
from gitledger.topics.releases.manifests import read_manifest

SCRIV_IN_MARKDOWN = """<!--
A new scriv changelog fragment.
-->

### Removed

- The old cart,
  and its tests.
  - A detail.

<!--
### Added

- A bullet item for the Added category.

-->
```
# New way
```

### Fixed

These were wrong:

- Totals
- Taxes
"""
SCRIV_IN_RST = """.. A new scriv changelog fragment.
..
.. Added
.. -----
..
.. - A bullet item for the Added category.

Security
........

Names are escaped, which closes `issue 7`_.

.. _issue 7: https://example.com/7
"""


def read(tool, path, text, settings=None):
    readings = (each.read(path, text) for each in tool.set_up(lambda name: (settings or {}).get(name, "")))
    entries = next((each for each in readings if each is not None), None)
    return entries and [(entry.section, entry.title) for entry in entries]


@pytest.mark.parametrize(
    ("name", "section"),
    [
        *((name, "breaking") for name in ("12.removal", "12.1.removal.rst", "release-lock.removal.rst", "+a.REMOVAL")),
        ("12.bugfix.1.md", "fix"),
        ("fix.feature", "feature"),
        ("12.security.txt", "security"),
        ("12.doc.rst", "change"),
        ("12.misc", "upkeep"),
    ],
)
def test_a_towncrier_fragments_name_has_its_type(name, section):
    path = f"src/shop/newsfragments/{name}"
    assert read(towncrier, path, "Drop it. More.") == [(section, "Drop it.")]
    assert (holds_release_notes(path), is_fragment(path), role_of(path)) == (True, True, "doc")


@pytest.mark.parametrize("name", ["README.rst", ".gitignore", "template.jinja", "list.test.js", "2031-launch.md"])
def test_what_only_lies_among_fragments(name):
    assert read(towncrier, f"news/{name}", "Text") is None


@pytest.mark.parametrize(
    "types",
    [
        '[[tool.towncrier.type]]\ndirectory = "api"\nname = "Backward incompatible changes"\n'
        '[[tool.towncrier.type]]\ndirectory = "old"\nname = "Deprecations (removal in 2.0)"\n'
        '[[tool.towncrier.type]]\ndirectory = "feature"\nname = "Chores"\nshowcontent = false\n',
        '[tool.towncrier.fragment]\napi.name = "Breaking"\nold = {}\nfeature.showcontent = false\n',
    ],
)
def test_a_projects_own_types(types):
    sections = [read(towncrier, f"news/1.{kind}", "A", {"towncrier.toml": types}) for kind in ("api", "old", "feature")]
    assert sections == [[("breaking", "A")], [("change", "A")], [("upkeep", "A")]]


def test_scriv_passes_over_its_templates_comments():
    wanted = [("breaking", "The old cart, and its tests."), ("fix", "Totals"), ("fix", "Taxes")]
    assert read(scriv, "changelog.d/a.md", SCRIV_IN_MARKDOWN) == wanted
    assert read(scriv, "changelog.d/a.rst", SCRIV_IN_RST) == [("security", "Names are escaped, which closes issue 7.")]
    assert read(scriv, "changelog.d/README.md", "- Text") is None


def test_ansibles_keys(caplog):
    text = """release_summary: Autumn
major_changes: [Large]
security_fixes:
  - cart - escape ``name``
    (https://github.com/acme/shop/issues/7).
deprecated_features: [Old]
api: [Gone]
trivial: [Tidy]
add plugin.filter: [{name: total}]
"""
    assert read(ansible, "a.yml", text, {"changelogs/config.yaml": "sections: [[api, Removed calls]]"}) == [
        *(("feature", "Large"), ("security", "cart - escape `name`."), ("change", "Old")),
        *(("breaking", "Gone"), ("upkeep", "Tidy")),
    ]
    assert read(ansible, "b.yml", "bugfixes: [") == []
    assert "b.yml is passed over, since it cannot be read" in caplog.text


@pytest.mark.parametrize(
    ("bump", "summary", "wanted"),
    [
        ("minor", "Gift cards, which\nexpire. They last a year.", ("feature", "Gift cards, which expire.")),
        ("patch", "pr: 12\nauthor: @ada\ncommit: abcdef1\n\nRound down", (None, "Round down")),
        ("minor", "Count cents\n\nBREAKING CHANGE: totals are whole.", ("breaking", "Count cents")),
        ("patch", "Totals: major speed-up", (None, "Totals: major speed-up")),
        ("minor", "Rename it, which is a BREAKING CHANGE", ("breaking", "Rename it, which is a BREAKING CHANGE")),
        ("patch", "Tidy\n\nIt is not a BREAKING CHANGE.\nBREAKING CHANGE: none", (None, "Tidy")),
        ("patch", "A NON-BREAKING space", (None, "A NON-BREAKING space")),
        ("'Major' # Sorry", "### New Features\n\n- **Carts**, at last\n- More", ("breaking", "Carts, at last")),
        ("none", "# The new parser\nIt is faster.", ("upkeep", "The new parser")),
    ],
)
def test_a_changeset(bump, summary, wanted):
    assert read(changesets, ".changeset/a.md", f'---\n"@shop/cart": {bump}\n---\n\n{summary}\n') == [wanted]


@pytest.mark.parametrize(
    ("text", "headline"),
    [
        ("Fixed :py:meth:`~a.B.c` per :rfc:`9110#s8` -- by :user:`ada` and :user:`bo`.", "Fixed `c` per RFC 9110"),
        ("-   Add :ref:`the guide <guide>`. :issue:`12`, :pr:`13`", "Add the guide."),
        ("* **cart:** round ([#8](u)) ([4f2a9c1](u)), closes [#7](u)", "cart: round"),
        ("- [#8](u) [`4f2a9c1`](u) Thanks [@ada](u)! - Round down", "Round down"),
        ("Use `a. B` for `*args` and `*rest`, e.g. Carts. Or not.", "Use `a. B` for `*args` and `*rest`, e.g. Carts."),
        ("Keep (some) words (see #8)", "Keep (some) words"),
        ("Index `a[0](b)` and x[1][2] right", "Index `a[0](b)` and x[1][2] right"),
        ("Mend `sleep(abc1234)` at the limit (1048576)", "Mend `sleep(abc1234)` at the limit (1048576)"),
        ("@media rules: `a` vs. `b` are _really_ kept", "@media rules: `a` vs. `b` are really kept"),
        ("{func}`edit` takes paths. {issue}`12` {pr}`13`", "`edit` takes paths."),
        ("\n\n", ""),
    ],
)
def test_the_words_of_an_entry(text, headline):
    assert headline_of(text) == headline


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Features\r\n--------\r\n-   Add x. :issue:`12`\r", ("feature", "Add x.")),
        ("### SECURITY\n* Escape it", ("security", "Escape it")),
        ("## 1.0\n### Added\n- B\n## 1.1\n- A", (None, "A")),
    ],
)
def test_the_last_item_of_a_changelog(text, wanted):
    [item] = entries_at(text, {text.count("\n")}, None)
    assert (section_under(item.heading), headline_of(item.text)) == wanted


def test_a_changeset_has_an_entry_for_each_package_and_its_readme_none():
    text = '---\n"a": patch\n"b": minor\n---\nGift cards'
    assert read(changesets, ".changeset/change-it.md", text) == [(None, "Gift cards"), ("feature", "Gift cards")]
    assert read(changesets, ".changeset/README.md", "# Changesets") == []


def test_a_changelogs_details_comments_and_listed_headings():
    text = "## 1.1\n<!--\n- Sample\n-->\n* Bugfixes\n  * Round down\n* Features\n  * Carts\n## 1.0\n- Old\n  - Detail"
    found = entries_at(text, range(11), text.split("\n"))
    assert [(each.text, each.heading, each.is_new) for each in found] == [
        *(("Round down", "Bugfixes", True), ("Carts", "Features", True), ("Old", "1.0", True), ("Detail", "1.0", False))
    ]


@pytest.mark.parametrize(
    ("path", "template", "old", "new", "is_raised"),
    [
        ("package.json", '{"engines": {"node": "%s"}}', ">=20.18.1", ">=22.19.0", True),
        ("package.json", '{"engines": {"node": "%s"}}', "^20 || ^22", "^20.0.0 || >=22", False),
        ("package.json", '{"engines": {"node": "%s"}}', ">=22", ">=20", False),
        ("package.json", '{"engines": {"pnpm": "%s"}}', ">=9", ">=10", False),
        ("package.json", '{"private": true, "engines": {"node": "%s"}}', ">=20", ">=22", False),
        ("package.json", '{"peerDependencies": {"react": "%s"}}', "^17 || ^18", "^18", True),
        ("package.json", '{"peerDependencies": {"react": "%s"}}', "^18.1.0", "^18.2.0", False),
        ("package.json", '{"dependencies": {"parser": "%s"}}', "^1", "^2", False),
        ("pyproject.toml", '[project]\nrequires-python = "%s"', ">=3.9", ">= 3.10, <4", True),
        ("pyproject.toml", '[project]\nrequires-python = "%s"', ">=3.9,<3.13", ">=3.9,<3.14", False),
        ("setup.cfg", "[options]\npython_requires = %s", ">=3.9", ">=3.10", True),
        ("Cargo.toml", '[workspace.package]\nrust-version = "%s"', "1.70", "1.71", True),
        ("go.mod", "module a\n\ngo %s\n", "1.22", "1.22.0", False),
        ("go.mod", "module a\r\n\r\ngo %s\r\n", "1.22", "1.23", True),
        ("a.gemspec", "s.required_ruby_version = Gem::Requirement.new('%s')", ">= 2.7", ">= 3.0", True),
        ("composer.json", '{"require": {"php": "%s"}}', "^7.4|^8.0", "^8.1", True),
        ("pom.xml", "<p><properties><maven.compiler.target>%s</maven.compiler.target></properties></p>", 1.8, 8, False),
    ],
)
def test_a_raised_minimum(path, template, old, new, is_raised):
    assert bool(raised_minimum(*(read_manifest(path, (template % each).encode()) for each in (old, new)))) == is_raised

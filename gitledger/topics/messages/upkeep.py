"""Patterns for routine maintenance ("upkeep"): releases, dependency updates, and runs of formatters and linters.

Both the classification of commits and the release notes use them. They expect a title in lower case and without its
prefixes, as in `Message.action`.
"""

from gitledger.topics.patterns import Pattern, PatternSet, any_of, lower

IN_ACTIONS = PatternSet()
"""The patterns that are matched against `Message.action`, all in one pass."""

_PLAIN_RELEASE = r"(release[sd]?|publish)( \S+)? v?\d|prepare( \S+){0,2} v?\d+\.\d|version (bump|packages|v?\d)"
RELEASE = IN_ACTIONS.add(
    rf"^({_PLAIN_RELEASE}|(\S+[-@ ])?v?\d+\.\d+(\.\d+\S*)?$|release$"
    r"|(prepare|bump|cut)\w*( \S+){0,3} (release|version)\b|bump to v?\d"
    r"|(bug ?fix|hotfix|patch|maintenance) release\b|incre(as|ment)\w* (the )?version( number)?( to \S+)?$)"
)
NAMED_VERSION = Pattern(r"\b(releas\w*|version)\b.*\d\.\d")

# The titles that bots and `git subtree` write. The bodies of these commits quote the dependency's own fixes, so the
# title alone must identify them, whichever files they change.
DEPENDENCY_UPDATE = IN_ACTIONS.add(
    r"^bump\w* (\S+ (from \S+ )?to v?\d+\.\d|the \S+ group\b)|^(updat|upgrad)\w* "
    r"((dependency|module|rust crate) \S+|\S+ (docker tag|action|digest|requirement|monorepo)) (from|to) [v\d<>=~^]"
    r"|^squashed \S+ (changes|content) from "
)
VENDOR_UPDATE = Pattern(
    any_of(
        "bump*, upgrad*, updat*, sync*, refresh*, import*, vendor, revendor*, re vendor*, merg*, squashed, pull, roll"
    )
    + r"|\bto v?\d+\.\d"
)

LINTERS = """lint, lints, linter, linters, pep8, flake8, clippy, eslint, pylint, mypy, pyright, ruff, pyupgrade,
    checkstyle, findbugs, spotbugs, pmd, error prone, errorprone, checkpatch"""
_FORMATTERS = """black, blacken, ruff format, yapf, autopep8, isort, prettier, prettify, biome, dprint, fmt, rustfmt,
    gofmt, gofumpt, goimports, clang format, uncrustify, astyle, spotless, google java format, ktlint, scalafmt,
    swiftformat, perltidy, pre commit"""
FORMATTER = IN_ACTIONS.add(any_of(f"{_FORMATTERS}, formatter, formatters, re ?format*, auto ?format*, re ?indent*"))
_AROUND_A_FORMATTER = any_of(
    """apply, applied, run, ran, re ?run, format, formatted, formatting, style, cargo, go, the, all, code, codebase,
    source, sources, file, files, everything, with, using, on, to, and, again"""
)
FORMATTER_RUN = Pattern(rf"^(?:{_AROUND_A_FORMATTER}|{FORMATTER}|[\W\d])+$")
"""Matches a text that says only that a formatter was run: "apply black", "reformat the code with prettier"."""

_AROUND_A_LINTER = any_of(
    """fix, fixes, fixed, auto ?fix*, address*, appease, resolve*, satisfy, silence, make, happy, update, ci, s,
    warning*, error*, issue*, finding*, complaint*, suggestion*, offense*, rule*, check*, failure*, doc, docs,
    formatting, new, newer, some, more, a, few, bunch, of, in, from, for, version*, rubocop, golangci"""
)
_LINTER = Pattern(any_of(f"{LINTERS}, linting, rubocop"))
_ONLY_LINTING = Pattern(rf"^(?:{_LINTER}|{_AROUND_A_LINTER}|{_AROUND_A_FORMATTER}|{FORMATTER}|[\W\d])+$")

_TOOL = any_of(f"{LINTERS}, {_FORMATTERS}")
_NOTHING_BUT_UPKEEP = Pattern(
    rf"^({_PLAIN_RELEASE}|(start|release)( \S+){{0,2}} v?\d+\.\d|v?\d+\.\d\S*( released?)?$|\[pre-commit\.ci\]"
    r"|bump .*\b(from \S+ to |group\b|versions?\b|dependenc)"
    rf"|(address|appease|apply|fix|run|silence|update)\w* (\w+ ){{0,2}}({_TOOL}|dev dependencies)"
    r"( type)?( (error|finding|issue|lint|warning)s?|$)"
    rf"|make (the )?{_TOOL} happy$"
    r"|(delete|drop|remove)\w* (dead|unused) (\w+ )?(code|imports?|includes?|variables?)$)"
)


def is_linter_cleanup(action: str) -> bool:
    """Tell whether a title says only that a linter was run or its warnings were fixed.

    >>> is_linter_cleanup("clippy and doc fixes (#8)"), is_linter_cleanup("fix a crash that clippy found")
    (True, False)
    """
    return _LINTER.is_in(action) and _ONLY_LINTING.is_in(action)


def says_only_upkeep(title: str) -> bool:
    """Tell whether a title describes nothing but maintenance, so that release notes can leave it out.

    It must match a whole phrase. A single word such as "lint" is too little evidence to hide a change.

    >>> says_only_upkeep("Fix clippy warnings"), says_only_upkeep("Fix a crash that clippy found")
    (True, False)
    """
    return _NOTHING_BUT_UPKEEP.is_in(lower(title))

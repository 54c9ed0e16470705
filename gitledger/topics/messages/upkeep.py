"""The words for upkeep: releases, updates of dependencies, and runs of formatters and linters.

The verdicts and the release notes both go by these. All are for text in lower case, after its prefixes.
"""

from gitledger.topics.patterns import Pattern, PatternSet, any_of

IN_ACTIONS = PatternSet()
"""What is sought in the part of a title that says what the change does."""

RELEASE = IN_ACTIONS.add(
    r"^((\S+[-@ ])?v?\d+\.\d+(\.\d+\S*)?$|(release[sd]?|publish)( \S+)? v?\d|release$|version (bump|packages|v?\d)"
    r"|(prepare|bump|cut)\w*( \S+){0,3} (release|version)\b|prepare( \S+){0,2} v?\d+\.\d|bump to v?\d"
    r"|(bug ?fix|hotfix|patch|maintenance) release\b|incre(as|ment)\w* (the )?version( number)?( to \S+)?$)"
)
NAMED_VERSION = Pattern(r"\b(releas\w*|version)\b.*\d\.\d")

# The forms that bots and `git subtree` use. Their bodies quote the dependency's own fixes, whichever files change.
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

FORMATTER = IN_ACTIONS.add(
    any_of(
        """black, blacken, ruff format, yapf, autopep8, isort, prettier, prettify, biome, dprint, fmt, rustfmt, gofmt,
        gofumpt, goimports, clang format, uncrustify, astyle, spotless, google java format, ktlint, scalafmt,
        swiftformat, perltidy, pre commit, formatter, formatters, re ?format*, auto ?format*, re ?indent*"""
    )
)
_AROUND_A_FORMATTER = any_of(
    """apply, applied, run, ran, re ?run, format, formatted, formatting, style, cargo, go, the, all, code, codebase,
    source, sources, file, files, everything, with, using, on, to, and, again"""
)
FORMATTER_RUN = Pattern(rf"^(?:{_AROUND_A_FORMATTER}|{FORMATTER}|[\W\d])+$")
"""The whole text says that a formatter was run, as in "apply black" or "reformat the code with prettier"."""

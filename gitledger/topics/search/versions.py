"""Reads a bug report for which versions work and which do not, by cue words such as "works" or "crashes"."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

Verdict = Literal["works", "fails", "began"]
"""What a text says about a version. "began" means that it is the first version that fails."""

_MENTION = re.compile(
    r"""(?<![\w./-]) (?: (?P<word>[A-Za-z][\w.-]{0,40}?) (?P<joint>==|[ @-]) )? v?
    (?P<version> \d{1,9} (?:\.\d{1,9}){1,3} (?:[-.]?(?:a|b|rc|alpha|beta)\.?\d+)? ) (?:\.x)? (?![\w/]|\.\d)""",
    re.VERBOSE,
)
_NOT = r"(?:not|n['’]t|(?:does|did|do|wo|is|ca)nt|\bnever|\bno(?:\ longer)?|\bwithout|\bstop(?:s|ped)?)\b"
_CUE = re.compile(
    rf"""(?P<negated> {_NOT} \  (?:\w++\ ){{0,2}}? )? \b(?:
        (?P<works> work(?:s|ed|ing)? | fine | ok(?:ay)? | good | pass(?:es|ed|ing)? | succeed(?:s|ed) | help(?:s|ed)? )
        | (?P<back> downgrad\w+ | pinn\w+ | (?:roll|go)\w*\ back | revert\w*\ to )
        | (?P<began> regress\w+ | introduced | broke | up(?:grad|dat)\w+ | since | start(?:ed|ing) | as\ of )
        | (?P<fails> crash\w* | fail\w* | broken | breaks? | errors? | bugs? | bad | hangs? | panic\w* | segfault\w*
            | leaks? | throws? | raises? | happens? | occurs? | present | reproduc\w+ | problems? | issues? )
        | (?P<mended> fix(?:e[ds])? | resolve[ds] | solve[ds] )
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_NEGATION = re.compile(r"\bnot\b|n['’]t\b")
_SENTENCE_END = re.compile(r"\n|[.!?;](?=\s)")
_CLAUSE_END = re.compile(r"[,()]| / |\b(?:but|while|whereas|however)\b|\band\b(?! v?\d)", re.IGNORECASE)
_OF_A_PACKAGE = re.compile(
    r"(?i)\b(?:up(?:grad|dat)|downgrad|bump)\w* (?!of |it |version |the )([a-z][\w-]*) (?:from|to) "
)
_STEP = re.compile(r"\W{0,2}(?:to|-+>|=>|→)\W{0,2}v?", re.IGNORECASE)
_BEFORE = re.compile(r"(?:before|prior to|below|until|<)\W{0,2}v?$", re.IGNORECASE)
_PLATFORMS = frozenset(
    """python cpython pypy node nodejs node.js deno bun npm pnpm pip ruby jruby go rust rustc cargo java jdk php perl
    gcc clang ubuntu debian alpine fedora macos windows ios android chrome firefox safari""".split()
)
_LONGEST_SENTENCE = 1000


class VersionMention(NamedTuple):
    """What a text says of one version."""

    version: str
    verdict: Verdict
    package: str | None = None
    """The package that the version belongs to, in lower case, if the text says so, as in `yarl==1.9.4`."""


def claims_in(text: str) -> list[VersionMention]:
    """Return what a text says about each version. Versions of platforms such as Python or Ubuntu are ignored.

    >>> [each[:2] for each in claims_in("Works with 3.10.2, crashes with 3.10.3 on Python 3.11.9.")]
    [('3.10.2', 'works'), ('3.10.3', 'fails')]
    """
    claims = []
    for sentence in (each[:_LONGEST_SENTENCE] for each in _SENTENCE_END.split(text)):
        if (mentions := _own_mentions(sentence)) and _CUE.search(sentence):
            verdicts = dict(_verdicts_from_cues(sentence, mentions)) | dict(_verdicts_from_ranges(sentence, mentions))
            claims += [VersionMention(each["version"], verdict, _package(each)) for each, verdict in verdicts.items()]
    return claims


def _own_mentions(sentence: str) -> list[re.Match[str]]:
    """Return the versions in a sentence, except those of platforms. In "Python 3.10 and 3.11", both are Python's."""
    mentions, is_a_platforms = [], False
    for each in _MENTION.finditer(sentence):
        word = (each["word"] or "").lower()
        is_a_platforms = word in _PLATFORMS or (is_a_platforms and each["version"].count(".") == 1)
        mentions += [each] * (not is_a_platforms)
    return mentions


def _package(mention: re.Match[str]) -> str | None:
    if mention["joint"] in ("==", "@"):
        return mention["word"].lower()
    return found[1].lower() if (found := _OF_A_PACKAGE.search(mention.string)) else None


def _verdicts_from_ranges(sentence: str, mentions: Sequence[re.Match[str]]) -> Iterator[tuple[re.Match[str], Verdict]]:
    """Judge the versions in "from A to B" and "between A and B": the lower one works, even in a downgrade."""
    for one, other in pairwise(mentions):
        link = sentence[one.end() : other.start("version")]
        word = (one["word"] or "").lower()
        is_step = _STEP.fullmatch(link) and (word == "from" or "to" not in link)
        if is_step or (link in (" and ", " and v") and word == "between"):
            older, newer = sorted((one, other), key=lambda each: [*map(int, re.findall(r"\d+", each["version"]))])
            yield older, "works"
            yield newer, "fails"


def _verdicts_from_cues(sentence: str, mentions: Sequence[re.Match[str]]) -> Iterator[tuple[re.Match[str], Verdict]]:
    """Judge each version by the cue words in its clause, or, if that has none, by the previous version's verdict."""
    verdict: Verdict | None = None
    for start, end in pairwise([0, *(each.end() for each in _CLAUSE_END.finditer(sentence)), len(sentence)]):
        cues = list(_CUE.finditer(sentence, start, end))
        for mention in (each for each in mentions if start <= each.start("version") < end):
            at = mention.start("version")
            if cues:
                verdict = _meaning(cues, at)
            elif verdict and _NEGATION.search(sentence, start, end):  # As in "but not in 2.0".
                verdict = "fails" if verdict == "works" else "works"
            if verdict == "began" and (mention["word"] or "").lower() == "from":
                yield mention, "works"
            elif verdict:
                yield mention, "began" if verdict == "works" and _BEFORE.search(sentence, start, at) else verdict


def _meaning(cues: Sequence[re.Match[str]], at: int) -> Verdict | None:
    """Return the verdict for the version at offset `at`, from the last cue before it or else the first cue after it.

    If that cue is about changing versions, such as "upgraded" or "pinned", a cue that gives the outcome overrules it.
    """
    cue = next((each for each in reversed(cues) if each.end() <= at), cues[0])
    if cue["began"] or cue["back"]:  # As in "has worked since 2.0", "upgrading fixed it", "pinning did not help".
        cue = next(
            (each for each in cues if each["mended"] or (each["works"] and not (cue["began"] and each["negated"]))), cue
        )
    if cue["mended"]:
        return "fails" if cue["negated"] else "works"
    if cue["began"]:
        return "began"
    return "works" if bool(cue["works"] or cue["back"]) != bool(cue["negated"]) else "fails"

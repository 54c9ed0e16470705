"""Reading from a report which versions work and which do not."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

Verdict = Literal["works", "fails", "began"]
"""What a text says of a version. That in which the fault began is the first that fails."""

_MENTION = re.compile(
    r"""(?<![\w./-]) (?: (?P<word>[A-Za-z][\w.-]{0,40}?) (?P<joint>==|[ @-]) )? v?
    (?P<version> \d{1,9} (?:\.\d{1,9}){1,3} (?:[-.]?(?:a|b|rc|alpha|beta)\.?\d+)? ) (?:\.x)? (?![\w/]|\.\d)""",
    re.VERBOSE,
)
_CUE = re.compile(
    r"""(?P<negated> (?:\bnot|n['’]t|\bnever|\bno(?:\ longer)?|\bwithout|\bstop(?:s|ped)?)\ (?:\w++\ ){0,2}? )? \b(?:
        (?P<works> work(?:s|ed|ing)? | fine | ok(?:ay)? | good | pass(?:es|ed|ing) | succeed(?:s|ed)
            | downgrad\w+ | pinn\w+ | (?:roll|go)\w*\ back | revert\w*\ to )
        | (?P<fails> crash\w* | fail\w* | broken? | breaks? | errors? | bugs? | bad | hangs? | panic\w* | segfault\w*
            | leaks? | throws? | raises? | happens? | occurs? | reproduc\w+ | problems? | issues? )
        | (?P<began> regress\w+ | introduced | since | start(?:ed|ing) | as\ of | up(?:grad|dat)\w+ )
        | (?P<mended> fixed | resolved )
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"\n|[.!?;](?=\s)")
_CLAUSE_END = re.compile(r",|\b(?:but|while|whereas|however)\b|\band\b(?! v?\d)", re.IGNORECASE)
_STEP = re.compile(r"\W{0,2}(?:to|-+>|=>|→)\W{0,2}v?", re.IGNORECASE)
_BEFORE = re.compile(r"(?:before|prior to|below|<)\W{0,2}v?$", re.IGNORECASE)
_PLATFORMS = frozenset(
    """python cpython pypy node nodejs node.js deno bun npm pnpm pip ruby jruby go rust rustc cargo java jdk php perl
    gcc clang ubuntu debian alpine fedora macos windows ios android chrome firefox safari""".split()
)
_LONGEST_SENTENCE = 1000


class Claim(NamedTuple):
    """What a text says of one version."""

    version: str
    verdict: Verdict
    package: str | None = None
    """Whose version it is, in lower case, if the text joins the two as in `yarl==1.9.4`."""


def claims_in(text: str) -> list[Claim]:
    """Return what a text says of each version that is not a platform's.

    >>> [each[:2] for each in claims_in("Works with 3.10.2, crashes with 3.10.3 on Python 3.11.9.")]
    [('3.10.2', 'works'), ('3.10.3', 'fails')]
    """
    claims = []
    for sentence in (each[:_LONGEST_SENTENCE] for each in _SENTENCE_END.split(text)):
        mentions = [each for each in _MENTION.finditer(sentence) if (each["word"] or "").lower() not in _PLATFORMS]
        if mentions and _CUE.search(sentence):
            verdicts = dict(_by_cues(sentence, mentions)) | dict(_by_steps(sentence, mentions))
            claims += [Claim(each["version"], verdict, _package(each)) for each, verdict in verdicts.items()]
    return claims


def _package(mention: re.Match[str]) -> str | None:
    return mention["word"].lower() if mention["joint"] in ("==", "@") else None


def _by_steps(sentence: str, mentions: Sequence[re.Match[str]]) -> Iterator[tuple[re.Match[str], Verdict]]:
    """In "from A to B" and "between A and B", the lower one works, whether that is an upgrade or the way back."""
    for one, other in pairwise(mentions):
        link = sentence[one.end() : other.start("version")]
        if _STEP.fullmatch(link) or (link in (" and ", " and v") and (one["word"] or "").lower() == "between"):
            older, newer = sorted((one, other), key=lambda each: [*map(int, re.findall(r"\d+", each["version"]))])
            yield older, "works"
            yield newer, "fails"


def _by_cues(sentence: str, mentions: Sequence[re.Match[str]]) -> Iterator[tuple[re.Match[str], Verdict]]:
    """A version goes by the last cue before it in its clause, else by the first after it, else by the clause before."""
    verdict = None
    for start, end in pairwise([0, *(each.end() for each in _CLAUSE_END.finditer(sentence)), len(sentence)]):
        cues = list(_CUE.finditer(sentence, start, end))
        for mention in (each for each in mentions if start <= each.start("version") < end):
            at = mention.start("version")
            if cues:
                verdict = _meaning(next((each for each in reversed(cues) if each.end() <= at), cues[0]))
            elif verdict and re.search(r"\bnot\b|n['’]t\b", sentence[start:end]):  # As in "but not in 2.0".
                verdict = "fails" if verdict == "works" else "works"
            if verdict:
                yield mention, "began" if verdict == "works" and _BEFORE.search(sentence, start, at) else verdict


def _meaning(cue: re.Match[str]) -> Verdict | None:
    if cue["mended"]:
        return None
    if cue["began"]:
        return "began"
    return "works" if bool(cue["works"]) != bool(cue["negated"]) else "fails"

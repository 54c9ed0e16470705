"""Cues in a commit's body for and against a fix. The patterns ignore case, so the body need not be lowered."""

from gitledger.topics.fixes.judging.subject_cues import FIX_OF_SURROUNDINGS
from gitledger.topics.messages.issues import CLOSING_WORD, ISSUE_TRAILER
from gitledger.topics.patterns import IN_MESSAGES, Pattern, PatternSet, any_of

IN_OWN_BODY = PatternSet()
"""The cues that are sought in the body, once the project's habits are removed from it."""


def _words(words: str) -> Pattern:
    return IN_OWN_BODY.add(f"(?i){any_of(words)}")


# Wording that looks like a cue but is not ---------------------------------------------------------------------------

CLOSED_ISSUE = IN_MESSAGES.add(
    rf"{ISSUE_TRAILER}|{CLOSING_WORD}"
    r"(?:(?i:bug |issue |ticket )#?\d+|https?://\S+|(?:\S+/\S+)?#\d+|(?-i:[A-Z][A-Z0-9_]+-\d+))"
)
FALSE_FRIENDS = Pattern(
    rf"{CLOSED_ISSUE}|{FIX_OF_SURROUNDINGS}|https?://\S+|\bfixed[- ](?:point|size|width|length)"
    r"|\b(?:a|use|to|for|with|of) fixed\b"
)
"""These are removed from a body before `FIX_WORD` is sought. "Fixes #12" is counted as a separate sign."""
UNTICKED_LINE = Pattern(r"(?m)^\W*\[ \].*")
"""An unticked box of a template, such as "[ ] Bug fix", is no evidence."""

# For a fix ----------------------------------------------------------------------------------------------------------

FIX_WORD = _words("fix, fixes, fixed, fixing, bugfix")
BUG = IN_OWN_BODY.add(
    "(?i)"
    + any_of(
        """bug, regression, crash, crashes, crashed, panic, panics, panicked, segfault*, oops, deadlock*, race, leak,
        leaks, null pointer, npe, deref*, use after free, double free, out of bounds, uninitiali*, overflow*, hang,
        hangs, infinite loop, incorrect, incorrectly, wrong, wrongly, erroneous*, corrupt*, unsound*, this problem,
        the problem, fails, broke, broken"""
    )
    + r"|\bintroduced (?:by|in) (?:commit )?(?:#\d+|[0-9a-f]{7,})"
)
# The author says that this commit fixes something, as in "This fixes the crash", and does not just use the word.
FIXES_IT = IN_OWN_BODY.add(
    r"(?im)(?:^|[.*-] +|\b(?:this|it|patch|commit|change|which|to|should|will|and) )"
    r"fix(?:e[sd])? (?:this|that|it|the|an?|by)\b"
)
ERROR = IN_OWN_BODY.add(r"(?i)\b(?:error|exception)s?\b|(?-i:[a-z](?:Error|Exception)\b|Traceback|Call Trace)")
SYMPTOM = _words(
    """fail, failed, failing, failure, cannot, can.t, doesn.t, didn.t, wasn.t, does not, did not, was not, were not,
    never, missing, invalid, accidental*, mistake*, forgot*, unexpected*, silently, stale, properly, correctly, problem,
    problems"""
)
CONSEQUENCE = _words(
    """cause, causes, caused, causing, leads? to, led to, leading to, result(?:s|ed|ing)? in, otherwise, ends? up,
    ended up, would, happens?, occurs?, trigger*"""
)
REPORT = IN_OWN_BODY.add(r"(?im)\b(?:reported|found|spotted|detected)[- ]by\b|^cc:.*stable|^bug:|\bbugzilla\b")

# Against a fix ------------------------------------------------------------------------------------------------------

WISH = _words(
    """this adds, add support, adds support, allows, new option, feature, introduces, implements, makes it possible,
    be able to, useful"""
)
ADDITION = IN_OWN_BODY.add(
    r"(?im)(?:^\W*|\. +|this (?:patch|commit|change|pr) )(?:add(?:s|ed)?|implements?|introduces?|support)\b"
)
TIDYING = _words(
    """refactor*, cleanup*, clean up, simplif*, renam*, unused, no functional change*, no behavio* change*,
    in preparation, prepare, easier, readab*, faster, performance, no longer needed"""
)

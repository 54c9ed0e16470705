"""Cues in a commit's subject for and against a fix. These patterns expect text in lower case."""

from gitledger.topics.messages.upkeep import IN_ACTIONS, LINTERS
from gitledger.topics.patterns import Pattern, PatternSet, any_of

IN_TITLES = PatternSet()
"""The cues that count anywhere in a title. Those of `IN_ACTIONS` count only after its prefixes."""

# Wording that looks like a cue but is not ---------------------------------------------------------------------------

# A name from code is not a word of the sentence: "optimize() now commits" optimises nothing. The first alternative is
# for a subject that began with a backtick, which was stripped along with its tags.
NAME_IN_CODE = IN_ACTIONS.add(r"^[^` ]+`|`[^`\n]*`|[\w.:]+\(\)|\w*_\w*|\w+::[\w:]+|\b\w+\.[a-z]{1,4}\b")
_FALSE_FRIENDS = r"https?://\S+|--fix\w*|\bfixed-[a-z]+|\bbug #?\d{3,}|" + any_of(
    """stackoverflow.com, autofix*, auto fix*, bug report*, bug track*, crash report*, crash track*, panic message*,
    a fixed, use fixed, to fixed, for fixed, with fixed, of fixed"""
)
NON_CUES = IN_TITLES.add(f"{_FALSE_FRIENDS}|{NAME_IN_CODE}")
"""Names from code, and phrases such as "bug report" that only contain a cue. They are removed from a subject first."""

# For a fix ----------------------------------------------------------------------------------------------------------

FIX_WORD = IN_TITLES.add(
    any_of(
        "fix, fixes, fixed, fixing, bugfix*, hotfix*, bug, bugs, buggy, bugged, repair, repairs, repaired, repairing"
    )
)
FAILURE_WORD = IN_TITLES.add(any_of("panic*, crash*, overflow*, regress*, unsound*, incorrect*, wrong, wrongly"))
CLAIM = IN_TITLES.add(f"{FIX_WORD}|{FAILURE_WORD}|{any_of('correct*')}")
CORRECTION_WORD = IN_TITLES.add(any_of("correct*, proper, properly, the right"))

# "Patch" is a verb where it opens a clause and has an object.
PATCH_VERB = IN_ACTIONS.add(r"(^|\b(and|to) )patch(e[sd]|ing)? (up|the|an?|around|over|\w+ (in|when|hole|to))\b")

GRAVE_SYMPTOM = IN_TITLES.add(
    any_of(
        """npe, [a-z]+exceptions?, typeerror, keyerror, attributeerror, indexerror, valueerror, assertion fail*,
        null pointer, null check*, deref*, freed, dangling, use after *, double free, uninitialized, uninitialised,
        segfault*, sigsegv, oops, leak*, memleak*, oom, out of memory, race, races, racy, thread safe*, deadlock*,
        lockup*, freez*, hang, hangs, hanging, stuck, infinite loop, endless loop, infinite recursion, underflow*,
        overrun, buffer over*, off by one, out of bounds, oob, by zero, undefined behavio*, cve, vulnerab*, data loss,
        corrupt*, xss, ssrf, xxe, redos, rce, denial of service, (?:sql|command|shell|header|crlf) injection,
        (?:path|directory) traversal, prototype pollution"""
    )
)
SYMPTOM = IN_TITLES.add(
    any_of(
        r"""broken, breakage, break, breaks, broke, fail, fails, failed, failing, failure, failures, problem, problems,
        faulty, improper*, erroneous*, bogus, spurious*, unexpected*, unhandled, unintend*, unintention*, unwanted,
        accidental*, inadvertent*, mistake*, misleading, mismatch*, inconsisten*, malformed, stale, lost, losing, twice,
        duplicated, garbage, garbled, glitch*, flicker*, edge case*, corner case*, side effect*, too [a-z]+,
        results? in, causes, caused, causing, solves, solved, workaround, work around, fixup, unable to, cannot, can.t,
        won.t, doesn.t, didn.t, isn.t, aren.t, wasn.t, (?:\w+ )?not"""
    )
)
GUARD = IN_TITLES.add(
    any_of(
        """prevent*, avoid*, guard, protect against, don.t, dont, do not, never, always, no longer, actually, ensure*,
        make sure, should, shouldn.t, must, missing, forgot*, invalid, bad, handle, catch, tolerate, gracefully,
        fall back, fallback, stop, skip, ignore, reject*, disallow, validate, escape, escaping, sanitiz*, restore,
        reset, respect*, honor*, honour*, preserv*, retain, keep, account for, into account, synchroniz*, forbid, deny,
        refuse, enforce, harden, clamp, bail, error out"""
    )
)
# A terse subject only says what the code now does. One that opens with such a verb is more often a fix than a feature.
CAREFUL_VERB = IN_ACTIONS.add(
    "^"
    + any_of(
        """check, verify, detect, require, cap, limit, bound, clear, zero, flush, free, close, release, unlock, lock,
        wait, init, initiali*, return, propagate, abort, retry, quote, strip, trim, normali*, treat, accept, consider,
        cope"""
    )
)
EDGE_CASE = IN_TITLES.add(
    any_of(
        """empty, null, nil, none, undefined, nan, zero, negative, nested, trailing, leading, non *, special char*,
        unicode, windows, existing, multiple"""
    )
)
ERROR_HANDLING = IN_TITLES.add(
    any_of("error, errors, exception, exceptions, throw*, raise*, issue, issues, check, checks, handling")
)
CONDITION = IN_TITLES.add(any_of("when, if, unless, while, after, before, during, case, even, only"))

# These show that behaviour is fixed, even if the subject also names comments or formatting: "fix crash on comments".
BEHAVIOUR = IN_TITLES.add(
    any_of(
        """crash*, panic*, overflow*, unsound*, segfault*, deadlock*, leak*, race, races, hang, hangs, npe, parsing of,
        handling of, rendering of, matching of, highlighting of, detection of, preservation of, printing of"""
    )
)
# Subjects that open like a feature but are not one, such as "add a missing check" and "initial value is wrong".
FALSE_FEATURE = IN_ACTIONS.add(
    r"^(add|implement)\w* (\w+ )?"
    + any_of("missing, forgotten, null check, overflow check, bounds check, guards?, workaround, fix, bugfix")
    + r"|^(\w+ ){1,3}(is|are|was|were) "
    + any_of("wrong, incorrect, broken, unsound")
)
# A fix that is named beside a feature: "add tabs and fix the cursor". "Fix #12" does not count, as features say it too.
FIX_BESIDE_A_FEATURE = IN_TITLES.add(
    r"(\b(and|also|to|which|that|plus) |[,;&+.-] |\()fix(e[sd]|ing)?( [^#\d]\w*|$)|\bbug ?fix(es)?\b"
    rf"|\b(avoid|prevent)\w* (\w+ ){{0,2}}{FAILURE_WORD}"
)

# Against a fix ------------------------------------------------------------------------------------------------------

PROSE = IN_TITLES.add(
    any_of(
        """typo, typos, spelling*, misspell*, grammar, grammatical, wording, doc, docs, javadoc*, rustdoc*, docstring*,
        documentation, readme, changelog, comment, comments, license*, licence*, copyright"""
    )
)
STYLE = IN_TITLES.add(
    any_of(
        f"""whitespace*, white space*, indentation, formatting, style, cosmetic*, nit, nits, warning, warnings, linting,
        fmt, rustfmt, gofmt, prettier, sparse, {LINTERS}"""
    )
)
TESTS = IN_TITLES.add(any_of("test, tests, testing, testcase*, junit"))
WISH = IN_TITLES.add(
    any_of(
        """support, supports, option, options, feature, features, ability, able to, configurable, custom, customi*, new,
        api, flag, setting"""
    )
)
VAGUENESS = IN_TITLES.add(any_of("some, few, more, various, misc*, minor, small, several, bunch"))
TIDYING = IN_TITLES.add(
    any_of(
        """refactor*, cleanup*, clean up, simplif*, renam*, consolidat*, reuse, helper*, readab*, convention*, unused,
        redundant, dead code, obsolete, deprecat*, unnecessar*, needless*, unneeded, not needed, no need, get rid of,
        perf, performance, faster, speed*, optimi*, improvement*, final, static, private, generics, modifier*, constant,
        constants, variable, variables, sonar*, findbugs"""
    )
)

# Things around the program that are often "fixed" too, without any bug being mended.
_SCAFFOLDING = any_of(
    """build, builds, compil*, import, imports, dependenc*, deprecat*, example*, naming, name, names, log, logs,
    logging, message, messages, usage, review, typing, annotation*, cleanup*, minor, unused, unnecessar*, potential*"""
)
_SURROUNDINGS = f"{PROSE}|{STYLE}|{_SCAFFOLDING}|{TESTS}|{any_of('link, links, url')}"
# The next three patterns are large and rarely needed, so they are in no `PatternSet`. They are tried only on a subject
# that speaks of a fix.
FIX_OF_SURROUNDINGS = Pattern(rf"(?i)\b(?:fix|correct)\w*[ :]+(?:\S+ ){{0,3}}?(?:{_SURROUNDINGS})")


def _fix_of(thing: Pattern, followers: str) -> Pattern:
    """Return a pattern for fixing the thing itself ("fix a comment"), and not its handling ("fix comment parsing")."""
    return Pattern(
        rf"\b(fix\w*|correct\w*|wrong|incorrect)[ :]+((up|a|few|some|more|new) )*(\S+ ){{0,2}}?{thing}"
        rf"($|[^ \w]| (in|and|on|from|when|issues?|errors?|findings|{followers}))|{thing} (fix|correction)\w*"
    )


FIX_OF_PROSE = _fix_of(PROSE, r"\W|of|for|about|with")
FIX_OF_STYLE = _fix_of(STYLE, r"\W")  # "The formatting of numbers" is what a program does.

# These three count as a subject's first word.
FEATURE = IN_ACTIONS.add(
    "^"
    + any_of(
        """add, adds, added, adding, implement*, impl, support, supports, supported, supporting, allow*, introduc*,
        create, creates, created, creating, enable*, enabling, provide, provides, provided, providing, expose*,
        exposing, new, teach, initial, stabilize, stabilise"""
    )
)
REFACTORING = IN_ACTIONS.add(
    "^"
    + any_of(
        """refactor*, renam*, move, moves, moved, moving, extract*, simplif*, clean*, tidy, reorgani*, restructur*,
        split, inline, convert*, replac*, deprecat*, optimi*, speed, rewrit*, factor, unify, consolidat*, migrat*, port,
        remov*, delet*, drop*"""
    )
)
IMPROVEMENT = IN_ACTIONS.add(
    "^"
    + any_of(
        "updat*, upgrad*, bump*, improv*, document*, reduc*, switch, prepare, test*, clarif*, better, suggest, permit"
    )
)

"""Finds the original that a backport or a cherry-pick names in its message. These are the usual forms:

git           (cherry picked from commit 4f2a9c1)
patchback     [PR #8/4f2a9c1 backport][1.x] Title                    Patchback/backports/1.x/4f2a9c1/pr 8
Other bots    Title (backport #8)          Backport PR #8: Title
Linux         commit 4f2a9c1 upstream.     [ Upstream commit 4f2a9c1 ]
People        Backport of 4f2a9c1 and #8   Cherry-picked-from: 4f2a9c1     Original commit: 4f2a9c1
"""

from gitledger.topics.messages.citations import COMMIT_HASH, opens_as_a_revert
from gitledger.topics.messages.subjects import QUOTED_NOTES, without_tags
from gitledger.topics.patterns import IN_MESSAGES, Pattern, lower

_NUMBER = r"(?:[#!]|gh-)\d+\b"
_NOUN = r"(?:(?:the|fix|fixes|changes?|from|in|of|upstream|commits?|prs?|mr|pull request):?\s+){0,4}"
_HASH = rf"{_NOUN}[`(]?(?:https?://\S+/commit/)?{COMMIT_HASH}`?"
_HASH_OR_NUMBER = rf"(?:{_HASH}|{_NOUN}{_NUMBER})"
_AND = r"(?:, ?|,? (?:and|&) )"
_PORT = r"(?:(?:back|forward)[- ]?port(?:s|ed)?(?:[- ](?:of|from|for))?|port of|ported from)"
_PICK = r"cherry[- ]?pick(?:s|ed)?"
# The phrase must start a line, a sentence or a bracket. That excludes "needs a backport of" and "after cherry-picking".
_OPENING = r"(?:^|[^\w\s]|\bthis (?:(?:commit|change|patch|pr|is|was|an?|the) ){0,3})\s*"
_MANNER = r"(?:(?:manual|manually|automatic|automated|clean|straight|adapted|[\d.x]+) )?"
_STATEMENT = IN_MESSAGES.add(
    rf"(?im){_OPENING}{_MANNER}(?:{_PORT}|{_PICK}(?:[- ]of)?):?\s+{_HASH_OR_NUMBER}(?:{_AND}{_HASH_OR_NUMBER})*"
    # This form needs a hash, because a commit that is "cherry-picked from #8" is only a part of that pull request.
    rf"|{_OPENING}{_MANNER}(?:{_PICK}[- ]from|(?:original|upstream)[- ]commit):?\s+{_HASH}(?:{_AND}{_HASH})*"
    rf"|[\[(](?:pr )?(?:{_NUMBER}/)?(?:{COMMIT_HASH}|{_NUMBER}) backport[\])]|^commit {COMMIT_HASH} upstream\b"
    rf"|^patchback/backports/\S+/{COMMIT_HASH}/"
)
# Matches the lines to ignore. A partial backport does not prove that the bug is gone, and neither does a plan, a
# refusal or an unticked checkbox from a template.
_PARTIAL_OR_NOT_DONE = Pattern(
    r"(?im)^.*(?:\bpartial|\bin part\b|\bparts? of\b|\bto[- ]?do\b|\[ \]|\b(?:tests?|docs) only\b|\bimpossible\b"
    r"|(?:\bnot|n.t) (?:possible|needed|necessary|required|done|yet|feasible)\b).*$"
)
_PICKED_FROM_A_NUMBER = Pattern(rf"(?i){_PICK} from {_NOUN}{_NUMBER}")
_GITS_OWN_LINE = Pattern(r"\(cherry picked from commit \w+\)")
_SHORTEST_HASH = 7
_NAME = Pattern(rf"{_NUMBER}|{COMMIT_HASH}")


def originals_in(subject: str, body: str) -> list[str]:
    """Return the originals that a message names: hashes, possibly abbreviated, and pull requests such as `#8`.

    >>> originals_in("[PR #8/4f2a9c1 backport][1.x] Round down (#9)", "")
    ['#8', '4f2a9c1']
    """
    if not (_STATEMENT.is_in(subject) or _STATEMENT.is_in(body)):
        return []
    statements = _GITS_OWN_LINE.every(body)
    # Quoted text is about other commits. A revert quotes the message that it undoes, and a dependency update quotes
    # another project's release notes.
    if not opens_as_a_revert(without_tags(lower(subject))):
        own_words = f"{subject}\n{QUOTED_NOTES.remove(body)}"
        statements += _STATEMENT.every(_PICKED_FROM_A_NUMBER.remove(_PARTIAL_OR_NOT_DONE.remove(own_words)))
    names = dict.fromkeys(name.replace("gh-", "#") for words in statements for name in _NAME.every(lower(words)))
    # A bot may write one hash both short and in full.
    longest = {name[:_SHORTEST_HASH]: name for name in sorted(names, key=len)}
    return [name for name in names if name[0] in "#!" or longest[name[:_SHORTEST_HASH]] == name]

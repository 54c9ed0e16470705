"""Reads the number and title of a pull request from the standard messages of forges and merge bots.

GitHub            Merge pull request #8 from ada/totals         Title (#8)
GitLab            See merge request shop/web!8, in the body
Bitbucket Cloud   Merged in totals (pull request #8)            The same for a squash
Bitbucket Server  Pull request #8: Title                        Merge pull request #8 in SHOP/web from totals
Azure DevOps      Merged PR 8: Title                            Merge pull request 8 from totals into main
Gitea, Forgejo    Merge pull request 'Title' (#8) from totals   Reviewed-on: https://host/shop/web/pulls/8
Gerrit            Merge "Title" into main                       Reviewed-on: https://host/c/web/+/8
bors, homu        Merge #8 #9                                   Auto merge of #8 - ada:totals, r=bo
"""

from gitledger.topics.patterns import Pattern

_STOCK_OPENINGS = ("Merge", "Pull ", "Auto ", "Rollu")

_BORS_BATCH = Pattern(r"^Merge( #\d+)+$")
_NUMBER_IN_A_MERGE = Pattern(
    r"^(?:(?:Merged? (?:pull request|PR)|Pull request) #?|(?:Auto merge of|Rollup merge of|Merge) #"
    r"|Merged in .* \(pull request #)(\d+)\b"
)
_NUMBER_AFTER_A_QUOTED_TITLE = Pattern(r"^Merge pull request '.*' \(([#!]\d+)\) from ")
_MERGE_REQUEST = Pattern(r"(?m)^See merge request \S*(!\d+)")
_LAST_NUMBER = Pattern(r"\(([#!]\d+)\)\.?$")
_TRAILING_NUMBERS = Pattern(r"(?: *\([#!]\d+\))+\.?$")
_REVIEW_URL = Pattern(r"(?m)^(?:Reviewed-on|PR-URL): +https?://\S+/(\d+)/?\s*$")

_NUMBER_BEFORE_THE_TITLE = Pattern(r"^(?:Merged? PR|Pull request) #?\d+: +")
_QUOTES_THE_TITLE = Pattern(r"""^Merge (pull request '.*' \(|".*"( into \S+)*$)""")
_QUOTED = Pattern(r"""^[^'"]+['"](.*)['"]""")
_MERGE_BY_BORS = Pattern(r"^Merge #\d+$")
_TITLE_BY_BORS = Pattern(r"^\d+: (.*?) r=\S+ a=\S+$")
_LEAVES_THE_TITLE_TO_THE_BODY = Pattern(
    r"^(Merge pull request #?\d|Merged in \S+ \(pull request|(Auto|Rollup) merge of #)"
)
_TITLE_AND_MERGE_REQUEST = Pattern(r"^[^\n]+\n(?s:.*)\nSee merge request")


def pull_requests_of(subject: str, body: str) -> list[str]:
    """Return the pull requests that a commit merges or squashes, such as `#8` or `!8`. Only bors merges several."""
    if subject.startswith(_STOCK_OPENINGS):
        if _BORS_BATCH.is_in(subject):
            return subject.split()[1:]
        if number := _NUMBER_IN_A_MERGE.first(subject, 1):
            return [f"#{number}"]
        if request := _NUMBER_AFTER_A_QUOTED_TITLE.first(subject, 1):
            return [request]
    if "See merge request" in body and (request := _MERGE_REQUEST.first(body, 1)):
        return [request]
    if ")" in subject and (request := _LAST_NUMBER.first(subject, 1)):
        return [request]
    if "Reviewed-on: " in body or "PR-URL: " in body:
        return [f"#{number}" for number in _REVIEW_URL.every(body, 1)[-1:]]
    return []


def title_of(subject: str, body: str) -> str:
    """Return the title of the change, without the standard words that a forge puts around it.

    >>> title_of("Merge pull request #8 from ada/totals", "Add up the cart")
    'Add up the cart'
    """
    if not subject.startswith(_STOCK_OPENINGS):
        return subject
    if opening := _NUMBER_BEFORE_THE_TITLE.first(subject):
        return subject.removeprefix(opening)
    if _QUOTES_THE_TITLE.is_in(subject):
        return _QUOTED.first(subject, 1) or ""
    if _MERGE_BY_BORS.is_in(subject):
        line = _first_line(body) or subject
        return line if (title := _TITLE_BY_BORS.first(line, 1)) is None else title
    is_gitlabs = subject.startswith("Merge branch") and _TITLE_AND_MERGE_REQUEST.is_in(body)
    if is_gitlabs or (_LEAVES_THE_TITLE_TO_THE_BODY.is_in(subject) and not body.startswith("* commit ")):
        return _first_line(body) or subject
    return subject


def without_pull_requests(title: str) -> str:
    """Return a title without the `(#8)` that a forge puts at its end."""
    return _TRAILING_NUMBERS.remove(title) if ")" in title else title


def is_from_private_fork(subject: str) -> bool:
    """Tell whether a subject is the one that GitHub writes when it merges a security advisory's private fork."""
    return subject.startswith(("Merge commit from fork", "Merge pull request from GHSA-"))


def _first_line(body: str) -> str:
    # If a merge without a body is cherry-picked, the line that git appends becomes the first, but it is not a title.
    return "" if body.startswith("(cherry picked from ") else body.partition("\n")[0].strip(" \r")

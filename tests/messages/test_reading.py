"""What a message says by itself. No repository is needed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitledger.topics.messages.advisories import advisories_in
from gitledger.topics.messages.citations import citations_in, declares_revert, reverted_title
from gitledger.topics.messages.issues import issues_in
from gitledger.topics.messages.message import parse_message
from gitledger.topics.messages.upkeep import says_only_upkeep
from gitledger.topics.people.agents import agent_behind

PIECES = [
    *("fix", "feat", "(", ")", ":", "!", " ", "\n", "\r\n", "#12", "SHOP-7", "Closes ", "Revert ", '"', "Merge "),
    *("pull request ", "[", "]", "🐛", "é", "İ", "\0", "CVE-2031-1234", "4f2a9c1", "introduced in ", "* "),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("subject", "parts"),
    [
        ("fix(cart): round down", ("fix", "cart", "round down")),
        ("Fix (Cart)!: Round down", ("fix", "cart", "round down")),
        ("[SHOP-7] fix: round down", ("fix", None, "round down")),
        ("io, net: close twice", (None, "io, net", "close twice")),
        ("net: tcp: close twice", (None, "net", "close twice")),
        ("🐛 Round down", ("fix", None, "round down")),
        ("Merged PR 8: feat(pay): tips", ("feat", "pay", "tips")),
        # Near misses.
        ("fixture: share it", (None, "fixture", "share it")),
        ("fix:round down", (None, None, "fix:round down")),
        ("Fix the cart: round down", (None, None, "fix the cart: round down")),
        ("https://example.com is down", (None, None, "https://example.com is down")),
        ("", (None, None, "")),
    ],
)
def test_type_scope_and_action(subject, parts):
    message = parse_message(subject)
    assert (message.type, message.scope, message.action) == parts


@pytest.mark.parametrize(
    ("text", "issues"),
    [
        ("Fixes #1, #2 and #3. See #4", {"#1": True, "#2": True, "#3": True, "#4": False}),
        ("See #1. Closes #1", {"#1": True}),
        ("Resolves acme/web#9", {"acme/web#9": True}),
        ("http://a/b,https://x.org:8/acme/web/issues/9", {"acme/web#9": False}),
        ("It prefixes #1", {"#1": False}),
        ("An &#39; in C#7, and page.html#12", {}),
        ("UTF-8, SHA-256, ES-2020 and ES-12", {"ES-12": False}),
        ("CVE-2031-1234, GO-2031-1234 and RHSA-2031:1234", {}),
    ],
)
def test_issues(text, issues):
    assert dict(issues_in(text)) == issues


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("This reverts commit 4f2a9c1.", [("reverts", "4f2a9c1")]),
        ("Caused by 4F2A9C1 and 1234abc", [("introduced_by", "4f2a9c1"), ("introduced_by", "1234abc")]),
        ("A regression from PR #7", [("introduced_by", "#7")]),
        ("Follow-up to 4f2a9c1", [("follows_up", "4f2a9c1")]),
        ("Regression brought by 4f2a9c1", [("introduced_by", "4f2a9c1")]),
        ("This was born in 4f2a9c1", [("introduced_by", "4f2a9c1")]),
        ("The option was added in 4f2a9c1", []),
        ("As in 4f2a9c1", []),
        ("Caused by 4f2a9c", []),
        ("Fixes: #7", []),
    ],
)
def test_citations(text, cited):
    assert citations_in(text) == cited


def test_blame_may_run_on_from_the_subject_into_the_body():
    message = parse_message("clone: fix a regression", "In 4f2a9c1 we stopped showing progress.")
    assert message.citations == [("introduced_by", "4f2a9c1")]


def test_reverts():
    assert declares_revert("This reverts commit 4f2a9c1.")
    assert not declares_revert('* Revert "Try it"\n\nThis reverts commit 4f2a9c1.')
    assert [reverted_title(each) for each in ('Revert "Revert "A""', "Revert to the default")] == ['Revert "A"', None]


ADVISORIES = """
    CVE-2031-1234 GHSA-ab12-cd34-ef56 GO-2031-1234 RUSTSEC-2031-0001 PYSEC-2031-1 OSV-2031-111 HSEC-2031-0001
    PSF-2031-1 RSEC-2031-0 OSEC-2031-01 JLSEC-2031-1 MAL-2031-10238 GSD-2031-1000001 MGASA-2031-0001 OESA-2031-1612
    LBSEC-20310815-1 PHSA-2031-5.0-0208 AZL-12345 RHSA-2031:4546 ALSA-2031:1234 RLSA-2031:1234 CLSA-2031:1234
    SUSE-SU-2031:0444-1 openSUSE-SU-2031:12345-1 DSA-5678-1 DLA-3456-2 ELA-123-1 USN-6543-1 LSN-0101-1
    ASB-A-123456789 PUB-A-123456789 BIT-redis-2031-31449 CGA-ab12-cd34-ef56 MINI-ab12-cd34-ef56 BELL-SA-2031-1
    DRUPAL-CORE-2031-001 FreeBSD-SA-31:01.bhyve CLEANSTART-2031-AB12345
""".split()


@pytest.mark.parametrize("advisory", ADVISORIES)
def test_an_id_of_the_osv_schema_is_found(advisory):
    assert advisories_in(f"Bound the header ({advisory}).") == [advisory]


def test_other_spellings_of_an_id():
    assert advisories_in("cve-2031-1234, :cve:`2031-1234`, UBUNTU-CVE-2031-1234") == ["CVE-2031-1234"]


@pytest.mark.parametrize(
    "text",
    ["go-2031-1234", "GO-2031-12", "GO-12", "CARGO-2031-1234", "DSA-2048", "ALSA: hda-2031", "CVE-2031", "BIT-7"],
)
def test_what_only_looks_like_an_advisory(text):
    assert advisories_in(text) == []


@pytest.mark.parametrize(
    ("title", "is_upkeep"),
    [
        *((title, True) for title in ("Bump lua from 5.1 to 5.4", "v1.2.0", "Prepare tokio v1.2", "Run rustfmt")),
        *((title, True) for title in ("Make the linter happy", "Remove unused imports", "Fix eslint warnings")),
        *((title, False) for title in ("Bump the limit", "Prepare statements once", "Fix black borders")),
        *((title, False) for title in ("Remove unused connections", "Release the lock", "Version the schema")),
    ],
)
def test_upkeep(title, is_upkeep):
    assert says_only_upkeep(title) == is_upkeep


@pytest.mark.parametrize(
    ("body", "agent"),
    [
        ("Co-authored-by: Claude <noreply@anthropic.com>", "Claude"),
        ("Co-authored-by: Claude Monet <claude@example.com>", None),
        ("The table was\ngenerated with cursor keys", None),
    ],
)
def test_agents(body, agent):
    assert agent_behind("Ada", "ada@example.com", "Add tips", body) == agent


@given(TEXTS, TEXTS)
def test_any_text_is_read_and_nothing_is_named_twice_or_made_up(subject, body):
    message = parse_message(subject := subject.replace("\n", " "), body)
    names = [issue.name for issue in message.issues]
    assert len(set(names)) == len(names)
    assert set(names).isdisjoint(message.pull_requests)
    assert message.title in f"{subject}\n{body}"


@given(st.sampled_from(["fix", "feat", "docs"]), st.from_regex(r"[a-z]{1,8}", fullmatch=True), TEXTS)
def test_a_declared_type_and_scope_hold_whatever_follows(kind, scope, rest):
    message = parse_message(f"{kind.title()}({scope}): {rest}")
    assert (message.type, message.scope) == (kind, scope)

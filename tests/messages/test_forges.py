"""The stock messages of forges."""

import pytest

from tests.support import lines

MERGES = [
    "Merged in totals (pull request #8)\n\nTitle\n\nApproved-by: Bo",
    "Pull request #8: Title\n\nMerge in SHOP/web from totals to main",
    "Merge pull request #8 in SHOP/web from totals to main",
    "Merged PR 8: Title",
    "Merge pull request 8 from totals into main",
    "Merge pull request 'It's (#1) done' (#8) from totals into main\n\nReviewed-on: https://x.org/a/b/pulls/8",
    "Merge #8\n\n8: Title r=bo a=ada",
    "Auto merge of #8 - ada:totals, r=bo\n\nTitle",
]
# A message, and its links, category, scope and whether it breaks something.
SQUASHES = {
    "Merged PR 1234: feat(cart): gift cards\n\nRelated work items: #5, #6": (
        "#1234 part_of, #5, #6",
        "feature",
        "cart",
    ),
    "Merged in totals (pull request #9)\n\nfix(pay): round\n\n* wip": ("#9 part_of", "fix", "pay"),
    "Pull request #10: fix(pay): again": ("#10 part_of", "fix", "pay"),
    "feat: a\n\nChange-Id: I0123456789\nReviewed-on: https://x.org/c/web/+/11": ("#11 part_of", "feature", None),
    "feat: b\n\nCloses #18, #19 and #20. See #21": ("#18 closes, #19 closes, #20 closes, #21", "feature", None),
    "feat: c\n\nFixes https://github.com/a/b/issues/7, AB#3": ("AB#3 closes, a/b#7 closes", "feature", None),
    "feat: d\n\nResolves: https://x.org/browse/SHOP-1": ("SHOP-1 closes", "feature", None),
    "feat: f\n\nFixed: 263981, b/12\nBug: 77": ("#12 closes, #263981 closes, #77", "feature", None),
    "fix: g\n\nFixes: 1234567\nFixed: 2 things\n\nfixes CVE-2031": ("", "fix", None),
    "WEB_SHOP-42 feat(cart): e": ("WEB_SHOP-42", "feature", "cart"),
    "ES-12 feat(cart): target ES-2020 and UTF-8": ("ES-12", "feature", "cart"),
    "🐛 Round totals down": ("", "fix", None),
    ":sparkles: Gift cards": ("", "feature", None),
}
BREAKING = {
    **dict.fromkeys(["feat(a)!: x", "x\n\nBREAKING CHANGE: y", "💥 x", "[Breaking] x", "Merged PR 1: fix!: x"], True),
    **dict.fromkeys(["fix: breaking lines", "x\n\nBreaking changes: none", "x\n\nThis is no breaking change."], False),
    **dict.fromkeys(["[major] Drop x", "[SEMVER-MAJOR] x", "[1.x] [major] x", "SHOP-4 [major] x"], True),
    **dict.fromkeys(["[minor] Drop x", "Update dependency x [major]"], False),
    "chore(deps): update a to v2\n\n### Release Notes\n\nBREAKING CHANGE: y": False,
    "Bump a from 1 to 2\n\n<details>\nBREAKING CHANGE: y\n</details>": False,
    "Bump a from 1 to 2\n\nBREAKING CHANGE: we need Node 30\n\n<details></details>": True,
}


@pytest.fixture(scope="module")
def history(shared_repo):
    repo = shared_repo
    messages = ["Start", *SQUASHES, *BREAKING, "fix: round down (#30)", 'Revert "fix: round down" (#31)']
    repo.import_commits((message, {"a.py": lines(size).encode()}) for size, message in enumerate(messages, 1))
    repo.git("reset", "--hard")
    for number, message in enumerate([*MERGES, "Merge #21 #22"]):
        repo.branch("side")
        repo.commit(f"Work {number}")
        repo.switch("main")
        repo.merge("side", message=message)
    repo.ledger.update()
    return repo


def links(repo, subject):
    query = "select target || ' ' || relation from commit_links join commits using (hash) where subject = ? order by 1"
    return ", ".join(repo.column(query, subject.partition("\n")[0])).replace(" mentions", "")


@pytest.mark.parametrize("message", MERGES)
def test_a_merge_and_its_branch_are_one_pull_request(history, message):
    assert (
        links(history, message).removeprefix("#1, ") == links(history, f"Work {MERGES.index(message)}") == "#8 part_of"
    )


def test_a_batch_does_not_say_which_branch_is_whose(history):
    assert (links(history, "Merge #21 #22"), links(history, f"Work {len(MERGES)}")) == ("#21 part_of, #22 part_of", "")


@pytest.mark.parametrize("message", SQUASHES)
def test_ordinary_commits(history, message):
    query = "select category, scope from classifications join feature_commits using (hash) where subject = ?"
    assert (links(history, message), *history.rows(query, message.partition("\n")[0])[0]) == SQUASHES[message]


def test_breaking_changes(history):
    query = (
        "select rtrim(subject || chr(10) || chr(10) || body, chr(10)) from classifications join commits using (hash)"
    )
    assert set(history.column(f"{query} where is_breaking")) == {
        message for message, breaks in BREAKING.items() if breaks
    }


def test_a_revert_quotes_a_title_without_its_number(history):
    query = "select subject from fix_links join commits on commits.hash = earlier_hash where kind = 'reverts'"
    assert history.column(query) == ["fix: round down (#30)"]


def test_a_bots_update_declares_no_breaking_change(repo):
    message = "Update a to v2\n\nBREAKING CHANGE: y"
    by_hand = repo.commit(message)
    repo.commit(message, author="renovate[bot]")
    assert repo.column("select hash from classifications where is_breaking") == [by_hand]


def test_blame_on_a_pull_request_falls_on_its_commit(repo):
    squashed = repo.commit("Add totals (#1)")
    landed_by_hand = repo.commit("Add taxes\n\nCloses #2")
    repo.branch("side")
    merged = repo.commit("Add tips")
    repo.switch("main")
    repo.merge("side", message="Merge pull request #3 from ada/tips")
    first = repo.commit("fix: totals\n\nIntroduced by #1.")
    second = repo.commit("fix: taxes\n\nA regression from PR #2 and #3, as is #1.")
    repo.commit("fix: tips\n\nCaused by #4. Fixes: #1")
    repo.commit("Add more (#4)")
    assert set(repo.rows("select hash, earlier_hash from fix_links where kind = 'introduced_by'")) == {
        (first, squashed),
        (second, landed_by_hand),
        (second, merged),
    }
    assert repo.ledger.show("#2").name == landed_by_hand

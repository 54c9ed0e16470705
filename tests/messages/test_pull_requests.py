"""The view `pull_requests`."""

from tests.support import HOUR, lines

SIZES = """select pull_request, title, person, commit_count, file_count, additions, deletions, fix_count
    from pull_requests order by landed_at, first_date, pull_request"""


def request(repo, number, title, *commits, author="Bo", into="main"):
    repo.branch(branch := f"topic-{repo.clock}", into)
    for subject, files in commits:
        repo.commit(subject, files, author)
    repo.switch(into)
    return repo.merge(branch, message=f"Merge pull request #{number} from {author}/{branch}\n\n{title}")


def test_a_merge_and_a_squash(repo):
    repo.commit("Start")
    started = repo.clock + HOUR
    commits = ("Add a cart", {"a.py": lines(5), "logo": "\0"}), ("fix: a crash", {"a.py": lines(3)})
    merge = request(repo, 1, "Add the cart", *commits)
    repo.commit("By hand")
    squash = repo.commit("fix: round down (#2)", {"b.py": lines(2)}, "Cy")
    repo.branch("open")
    repo.commit("Not merged (#3)")
    repo.switch("main")
    assert repo.rows(SIZES) == [
        ("#1", "Add the cart", "Bo", 2, 2, 5, 2, 1),
        ("#2", "fix: round down", "Cy", 1, 1, 2, 0, 1),
    ]
    times = repo.rows("select landed_by, hash, epoch(first_date), epoch(landed_at) from pull_requests order by 3")
    assert times == [(merge, merge, started, started + 2 * HOUR), (squash, squash, *[started + 4 * HOUR] * 2)]


def test_a_number_that_forks_use_again_is_a_pull_request_each_time(repo):
    repo.commit("Start")
    request(repo, 1, "First", ("One", {"a": "a\n"}))
    request(repo, 1, "First", ("Two", {"b": "b\n"}), author="Cy")
    repo.branch("fork")
    request(repo, 1, "Third", ("Three", {"c": "c\n"}), author="Di", into="fork")
    request(repo, 1, "Fourth", ("Four", {"d": "d\n"}), author="Ed", into="fork")
    repo.switch("main")
    repo.merge("fork", message="Merge pull request #9 from di/fork\n\nBoth")
    assert [row[:4] for row in repo.rows(SIZES)] == [
        *[("#1", "First", "Bo", 1), ("#1", "First", "Cy", 1), ("#1", "Third", "Di", 1)],
        *[("#9", "Both", "Di", 2), ("#1", "Fourth", "Ed", 1)],
    ]


def test_commits_that_name_one_request_are_one_and_its_backport_is_none(repo):
    repo.commit("Start")
    repo.git("branch", "stable")
    for part in ("one", "two"):
        repo.commit(f"Part {part}\n\nPR-URL: https://example.com/shop/pull/4", {part: "x\n"})
    request(repo, 5, "Named twice", ("Named twice (#5)", {"a": "a\n"}))
    fix = repo.commit("fix: a leak (#6)", {"b.py": "b\n"})
    repo.commit("Other")
    repo.switch("stable")
    repo.clock += HOUR
    repo.git("cherry-pick", fix)
    repo.switch("main")
    repo.merge("stable")
    assert repo.rows("select pull_request, commit_count from pull_requests order by 1") == [
        ("#4", 2),
        ("#5", 1),
        ("#6", 1),
    ]
    assert repo.value("select landed_by from pull_requests where pull_request = '#6'") == fix


def test_what_git_does_not_tell_is_unknown(repo):
    repo.commit("Start")
    repo.branch("batch")
    repo.commit("One of two")
    repo.switch("main")
    repo.merge("batch", message="Merge #7 #8")
    repo.commit("Lost (#9)", {"a.py": "lost\n"})
    repo.lose("HEAD:a.py")
    assert repo.rows(SIZES) == [("#7", *[None] * 7), ("#8", *[None] * 7), ("#9", "Lost", "Ada", 1, 1, None, None, 0)]

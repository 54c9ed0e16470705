"""A browser, and a sample project whose report it opens."""

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.page import BROWSER
from gitledger.store.reader import Access
from tests.report.pages import ABOUT, ATTACK, CVE, FILLERS, ODD_PATH, YEAR
from tests.support import edited, lines, task


@pytest.fixture(scope="module")
def project(shared_repo):
    """Six years: an old feature, a task that is built and released, many commits, and a fix with a backport."""
    repo, boxes = shared_repo, "- [ ] step `one`\n- [ ] step two\n"
    repo.clock -= 6 * YEAR
    for number in range(5):
        repo.commit(f"feat(legacy): part {number}", {"old/reactor.py": lines(number + 1, "old")})
    repo.clock += 6 * YEAR
    repo.import_commits(
        (f"feat(core): step {number}", {"src/core.py": lines(number + 1).encode()}) for number in range(FILLERS)
    )
    repo.git("reset", "-q", "--hard")
    plans = {
        "plan/a.md": task(id="OLD-01", title="Log in to it", body=boxes),
        "plan/b.md": task("To Do", "T-2", ATTACK, "depends_on: T-3\n"),
        "plan/c.md": task("To do", "T-3", "Log out", "depends_on: T-1\n"),
        "plan/archive/d.md": task("To Do", "T-4", "Forgotten"),
    }
    repo.commit("Plan", plans | {f"plan/n{each}.md": task("draft", f"N-{each}", f"Note {each}") for each in range(9)})
    done = task(
        "done",
        title="Log in to it",
        body=ABOUT + boxes.replace("[ ]", "[x]", 1) + "\n## Resolution\n\nIt **works** now.\n",
    )
    repo.commit("feat(auth): log in for T-1", {"plan/a.md": done, "src/login.py": lines(9)}, author="Bo")
    repo.git("tag", "v1.0.0")
    repo.commit(f"feat(auth): {ATTACK}", {ODD_PATH: "a = 1\n"})
    fix = repo.commit(
        f"fix(auth): mend `login`\n\nIt let anybody in.\n\nFixes {CVE}",
        {"src/login.py": edited(lines(9), line_4="None")},
    )
    repo.branch("stable", "v1.0.0")
    repo.git("cherry-pick", "-x", fix)
    repo.git("tag", "v1.0.1")
    repo.switch("main")
    repo.git("remote", "add", "origin", "https://me:secret@github.com/acme/app.git")
    repo.run("report")
    return repo


@pytest.fixture(scope="module")
def browser():
    if not BROWSER:
        pytest.skip("no Chromium on PATH, so the report was not tried in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def open_page(browser, request):
    """Open a report, by default the sample project's, which must load nothing else and cause no error."""
    pages, requests, errors = [], [], []

    def open_page(address="", file=None, **device):
        file = file or request.getfixturevalue("project").path / "gitledger-report.html"
        pages.append(page := browser.new_page(offline=True, **device))
        page.on("request", lambda sent: requests.append(sent.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{file.as_uri()}#{address}")
        page.wait_for_selector("h1")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert ([url for url in requests if not url.startswith("file:")], errors) == ([], [])


@pytest.fixture
def written(tmp_path):
    """Offer a function that writes the report of a ledger as it is, and returns its path."""

    def written(repo):
        with repo.ledger.open(Access()) as ledger:  # It builds no layer.
            (file := tmp_path / "other.html").write_text(ledger.report())
        return file

    return written


@pytest.fixture
def open_report(open_page, written, repo):
    """Offer a function that indexes the test's own repository, and opens its report at an address."""

    def open_report(address="", layers=(), **device):
        repo.ledger.update(layers=layers)
        return open_page(address, written(repo), **device)

    return open_report

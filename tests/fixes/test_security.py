"""Security fixes, and the advisories that they answer."""

import pytest

from tests.fixes.cases import judge_cases
from tests.support import assert_equals_fresh_index, lines

CVE, OTHER_CVE, GHSA = "CVE-2031-26819", "CVE-2030-1111", "GHSA-cpwx-vrp4-4pq7"
CHANGELOG = f"Version 2\n---------\n\nVersion 1\n---------\n\n- Escape keys. {OTHER_CVE}\n"
BEFORE = {
    "a.c": "int a = 1;\n",
    "deps/lua/bit.c": "int b = 1;\n",
    "CHANGES.rst": CHANGELOG,
    "version.py": "v = 1\n",
    "requirements.txt": "lua==1\n",
}
CODE = {"a.c": "int a = 2;\n"}
VENDORED = {"deps/lua/bit.c": "int b = 2;\n"}
MANIFEST = {"requirements.txt": "lua==2\n"}
NOTE = {"CHANGES.rst": CHANGELOG.replace("\n\n", "\n\n- No bypass. :ghsa:`cpwx-vrp4-4pq7`\n\n", 1)}

# The message, the files, the category, and for a security fix its advisories.
CASES = [
    (f"Check the length\n\nfixes {CVE}", CODE, "fix", [CVE]),
    (f"Check the length ({CVE.lower()}, {OTHER_CVE})", CODE, "fix", [OTHER_CVE, CVE]),
    (f"fopen: add a safe opener\n\nBug: https://example.com/docs/{CVE}.html", CODE, "fix", [CVE]),
    (f"Replace the reader\n\n{CVE}\n\nReported-by: Bo", CODE, "fix", [CVE]),
    (f"Turn compression off\n\nIt lays users open to an attack ({CVE}) on cookies.", CODE, "fix", [CVE]),
    (
        "Bound it\n\nAddresses RUSTSEC-2031-0001, GO-2031-0002 and PYSEC-2031-3.",
        CODE,
        "fix",
        ["GO-2031-0002", "PYSEC-2031-3", "RUSTSEC-2031-0001"],
    ),
    ("Merge commit from fork", CODE, "fix", []),
    (f"Merge pull request from {GHSA}\n\n* Add a limit", CODE, "fix", [GHSA]),
    ("Merge commit from fork", CODE | {f"changelog/{GHSA}.bugfix.rst": "No bypass.\n"}, "fix", [GHSA]),
    ("attr filter uses getattr", CODE | NOTE, "fix", [GHSA]),
    ("security: fix the preview", CODE, "fix", []),
    ("security: fix the preview", {"lib/security.c": "int s;\n"}, "fix", None),
    ("SECURITY: support a sandbox in formats", CODE, "fix", []),
    ("[security] Add a limit on parts", CODE, "fix", []),
    ("[Security] Add a voter", {"lib/security.c": "int s;\n"}, "feature", None),
    ("[Security] Bump lua from 1 to 2", MANIFEST, "dependencies", None),
    ("Sync the notes", {"RELEASE-NOTES": f" o cookies: fix {CVE}\n"}, "docs", None),
    ("Fix XSS in the preview", CODE, "fix", []),
    ("Fix the preview\n\nThis fixes a stored vulnerability.", CODE, "fix", []),
    (f"Fix lua tohex ({CVE})", VENDORED | {"tests/a.tcl": "x\n"}, "fix", [CVE]),
    ("Fix an overflow in lua", VENDORED, "fix", None),
    (f"Update lua for {CVE}", VENDORED, "dependencies", None),
    (f"Fix {CVE}", {"deps/lua/bit.c": lines(300)}, "dependencies", None),
    (f"Lua overflows ({CVE})", {"deps/lua/bit.c": lines(300), "tests/a.tcl": "x\n"}, "fix", [CVE]),
    (f"Fix {CVE}", VENDORED | MANIFEST, "dependencies", None),
    (f"Bump lua from 1 to 2\n\nFixes {CVE}", MANIFEST, "dependencies", None),
    (f"Upgrade lua to 2 ({CVE})", MANIFEST | CODE, "dependencies", None),
    (f"Bump alpine from 3.1 to 3.2\n\nFixes {CVE}", {"Dockerfile": "FROM alpine:3.2\n"}, "dependencies", None),
    ("Squashed 'deps/lua/' changes from 0123456..789abcd", CODE | NOTE, "dependencies", None),
    (f"Publish {CVE}", {f"docs/{CVE}.md": "x\n"}, "docs", None),
    (f"Verify the fix for {CVE}", {"tests/a.c": "x\n"}, "test", None),
    ("Get ready", NOTE | {"version.py": "v = 2\n"}, "other", None),
    ("Import the shop", NOTE | {"shop.c": "int c;\n"}, "other", None),
    ("Merging new release version: 2.0", NOTE | CODE, "other", None),
    ("Fix alerts about vulnerable dev dependencies", MANIFEST | CODE, "fix", None),
    (f"Release 2.0\n\nFixes {CVE}", NOTE | CODE, "release", None),
    ("Add a vulnerability scanner", CODE, "feature", None),
    (f"Add sign warnings\n\nThey would have caught {CVE} in time.", CODE, "feature", None),
    (f"Fix a sign\n\nSuch slips can be grave (e.g. {CVE}).", CODE, "fix", None),
    (f"Fix a sign\n\nWe are not affected by {CVE}.", CODE, "fix", None),
    (
        "Fix a sign",
        CODE | {"CHANGES.rst": f"- Escape keys. {OTHER_CVE}\n" + CHANGELOG.rpartition("- ")[0]},
        "fix",
        None,
    ),
    (f'Revert "Fix {CVE}"', CODE, "revert", None),
    ("chore: ignore RUSTSEC-2031-0012", {"deny.toml": 'ignore = ["RUSTSEC-2031-0012"]\n'}, "dependencies", None),
    (f"fix: {GHSA}", {"osv-scanner.toml": f'id = "{GHSA}"\n'}, "dependencies", None),
    ("Check the length (CVE-2031\u201326819)", CODE, "fix", [CVE]),
    ("sync: fix use-after-free in the slab", CODE, "fix", []),
    ("sync: fix an unsound cast", CODE, "fix", []),
    ("net: keep the pipe's mode\n\nThis fixes a denial of service vulnerability.", CODE, "fix", []),
    ("fix: only send the bearer to its own host", CODE, "fix", []),
    (f"Fix the dump\n\nThat is consistent with the fix for {CVE}.", CODE, "fix", None),
]


@pytest.fixture(scope="module")
def verdicts(shared_repo):
    columns = "category, is_security, (select advisories from fixes where fixes.hash = commits.hash), reason"
    return judge_cases(shared_repo, BEFORE, [case[:2] for case in CASES], columns)


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case[0][:30] for case in CASES])
def test_what_is_a_security_fix(verdicts, number):
    *verdict, reason = verdicts[number]
    _, _, category, advisories = CASES[number]
    assert verdict == [category, advisories is not None, (advisories or []) if category == "fix" else None], reason


def test_the_reason_has_the_whole_id(verdicts):
    assert verdicts[0][-1] == f"answers {CVE}"


def test_patched_vendored_code_is_the_implementation(shared_repo, verdicts):
    assert shared_repo.rows("select files, additions from fixes where subject = 'Fix an overflow in lua'") == [
        (["deps/lua/bit.c"], 1)
    ]


def test_a_merge_from_a_private_fork_makes_what_it_brings_a_security_fix(repo):
    repo.commit("Start", BEFORE)
    repo.branch("fork")
    repo.commit("Quote the keys", CODE)
    repo.commit("fix: quote the values", {"a.c": "int a = 3;\n"})
    repo.commit("Explain it", {"README.md": "x\n"})
    repo.switch("main")
    repo.commit("fix: taste", {"b.c": "int b;\n"})
    listing = "select subject, confidence, advisories from fixes where is_security order by subject"
    assert repo.rows(listing) == []
    repo.merge("fork", message=f"Merge pull request from {GHSA}")
    assert repo.rows(listing) == [("Quote the keys", 0.8, [GHSA]), ("fix: quote the values", 0.9, [GHSA])]
    assert_equals_fresh_index(repo)


def test_corrections_reach_the_chance_and_the_security_flag(repo):
    rejected = repo.commit(f"Fix {CVE}")
    confirmed = repo.commit("Add a guard against XSS")
    repo.write({"gitledger.toml": f'fixes = {{ confirmed = ["{confirmed}"], rejected = ["{rejected}"] }}'})
    verdicts = repo.rows("select hash, is_fix, fix_chance, is_security from classifications order by is_fix")
    assert verdicts == [(rejected, False, 0, False), (confirmed, True, 1, True)]

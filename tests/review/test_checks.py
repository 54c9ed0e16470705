"""A check that a fix added, among much else, is named when it is removed or loosened, and not when it lives on."""

from difflib import unified_diff

import pytest

from gitledger.topics.review.base_files import BaseFiles
from gitledger.topics.review.lost_checks import CheckFinder
from gitledger.topics.review.patches import ParsedPatch
from tests.review.shop import CART, FAULTY, review, undone
from tests.support import lines


def patch(path, old, new):
    """Return a patch as git would give it."""
    return ParsedPatch(
        path, "\n".join(["", *list(unified_diff(old.split("\n"), new.split("\n"), lineterm=""))[2:]]).encode()
    )


def losses(path, faulty, fixed, changed):
    change = patch(path, fixed, changed)
    finder = CheckFinder(BaseFiles([change], read=lambda _: fixed.encode()))
    return {(each.placed.check.kind, each.fate) for each in finder.losses([(patch(path, faulty, fixed), change)])}


BEFORE = """\
class Upload:
    def save(self, name, size, user):
        record = self.open_record(user)
        self.count += 1
        record.title = name
        return self.stream.read(size)

    def close(self):
        self.stream.close()
"""
LIMIT = """\
        if size >= MAX_SIZE or user.is_banned:
            raise TooLarge("the upload is too large")
"""
AFTER = f"""\
MAX_PARTS = 128


class Upload:
    def save(self, name, size, user):
{LIMIT}        if len(name) < 3:
            return None
        record = self.open_record(user)
        validate_owner(record, user)
        with self._lock:
            self.count += 1
        record.title = html.escape(name)
        return self.stream.read(min(size, 4096))

    def close(self):
        self.stream.close()
"""
SAVE = AFTER[AFTER.index("    def save") : AFTER.index("    def close")]
RAISE = 'raise TooLarge("the upload is too large")'
LOST = {
    "the guard goes": (LIMIT, "", {("condition", "removed"), ("error", "removed")}),
    "it is commented out": (LIMIT, LIMIT.replace("        if", "        # if").replace("raise", "# raise"), None),
    "one clause goes": (" or user.is_banned", "", {("condition", "removed")}),
    "the error is only logged": (RAISE, 'log.warning("too large")', {("error", "removed")}),
    "the error is passed over": (RAISE, "pass", {("error", "removed")}),
    "the condition is never true": ("size >= MAX_SIZE or user.is_banned", "False", {("condition", "removed")}),
    "it gets a way around": ("if size >=", "if self.strict and size >=", {("condition", "loosened")}),
    "the bound excludes less": (">= MAX_SIZE", "> MAX_SIZE", {("condition", "loosened")}),
    "the bound is doubled": (">= MAX_SIZE", ">= MAX_SIZE * 2", {("condition", "loosened")}),
    "a lower bound falls": ("< 3", "< 1", {("condition", "loosened")}),
    "a limit rises": ("= 128", "= 64 * 1024", {("bound", "loosened")}),
    "a limit ends": ("= 128", "= None", {("bound", "loosened")}),
    "the clamp goes": ("min(size, 4096)", "size", {("bound", "removed")}),
    "the lock goes": ("with self._lock:\n            self", "self", {("lock", "removed")}),
    "the escape goes": ("html.escape(name)", "name", {("escape", "removed")}),
    "the clamp rises": ("4096", "2**30", {("bound", "loosened")}),
    "it can never hold": ("if size >=", "if False and size >=", {("condition", "loosened")}),
    "both clauses must hold": (" or user", " and user", {("condition", "loosened")}),
    "the call goes": ("        validate_owner(record, user)\n", "", {("condition", "removed")}),
}
INLINE = "        self.admit(size, user)\n"
KEPT = {
    "the bound is tightened": AFTER.replace("< 3", "< 5").replace("= 128", "= 64"),
    "the message changes": AFTER.replace("the upload is too large", "too much"),
    "names change": AFTER.replace("size", "length").replace("user", "owner"),
    "it is turned around": AFTER.replace("size >= MAX_SIZE", "not size < MAX_SIZE"),
    "it is split": AFTER.replace(" or user.is_banned:", f":\n            {RAISE}\n        if user.is_banned:"),
    "it is wrapped": AFTER.replace(
        "if size >= MAX_SIZE or user.is_banned:", "if (\n size >= MAX_SIZE\n or user.is_banned\n ):"
    ),
    "it moves down": AFTER.replace(LIMIT, "").replace("        with self", f"{LIMIT}        with self"),
    "it moves into a helper": AFTER.replace(LIMIT, INLINE) + f"\n    def admit(self, size, user):\n{LIMIT}",
    "a helper that exists takes over": AFTER.replace(LIMIT, INLINE),
    "it moves to the caller": AFTER.replace(LIMIT, "") + LIMIT.replace("size", "n").replace("user.", "who."),
    "another escape takes over": AFTER.replace("html.escape", "markupsafe.escape"),
    "the lock goes with its body": AFTER.replace("        with self._lock:\n            self.count += 1\n", ""),
    "the escaped value goes": AFTER.replace("        record.title = html.escape(name)\n", ""),
    "the function goes": AFTER.replace(SAVE, "").replace("MAX_PARTS = 128\n", ""),
}


@pytest.mark.parametrize("way", LOST)
def test_a_check_is_lost(way):
    old, new, expected = LOST[way]
    assert losses("upload.py", BEFORE, AFTER, AFTER.replace(old, new)) == (expected or LOST["the guard goes"][2])


@pytest.mark.parametrize("way", KEPT)
def test_a_check_lives_on_or_is_not_needed(way):
    assert KEPT[way] != AFTER
    assert losses("upload.py", BEFORE, AFTER, KEPT[way]) == set()


SHORT = {
    "a clamp": ("a.py", "size = n", "size = min(n, MAX)", "size = n"),
    "a floor sinks": ("a.py", "size = n", "size = max(n, 16)", "size = max(n, 1)"),
    "an escape in a format": ("a.py", 'run(f"ls {p}")', 'run(f"ls {shlex.quote(p)}")', 'run(f"ls {p}")'),
    "an escape in a template": ("a.js", "s = `<b>${a}`", "s = `<b>${escapeHtml(a)}`", "s = `<i>${a}`"),
    "a loop's bound": (
        "a.c",
        "for(i = 0; i <= n; i++) f(i);",
        "for(i = 0; i < n; i++) f(i);",
        "for(i = 0; i <= n; i++) g(i);",
    ),
    "a bounded copy": ("a.c", "strcpy(to, from);", "strlcpy(to, from, room);", "strcpy(to, from);"),
    "room for the end": ("a.c", "", "if(n > room - 1) return -EINVAL;", "if(n > room) return -EINVAL;"),
    "a timeout": ("a.go", "", "timeout = 5 * time.Second", "timeout = 500 * time.Second"),
    "half of a range": ("a.py", "", "assert 0 <= i < len(a)", "assert i < len(a)"),
    "an allowed list": ("a.py", "", 'if s not in ("a", "b"): raise No', 'if s not in ("a", "b", "c"): raise No'),
    "a refused list": ("a.py", "", 'if s in ("..", "."): raise No', 'if s in (".",): raise No'),
    "a negation": ("a.py", "", "if not user.is_admin: raise No", "if user.is_admin: raise No"),
    "an error made success": ("a.go", "", "if n > most { return ErrLong }", "if n > most { return nil }"),
    "a safe access": ("a.ts", "use(a.b)", "use(a?.b)", "use(a.b)"),
    "a call with a bang": ("a.rb", "", "validate_path! path", ""),
    "what is accepted": ("a.py", "", "if len(word) >= 8: return True", "if len(word) >= 4: return True"),
}


@pytest.mark.parametrize("way", SHORT)
def test_a_check_of_one_line_is_lost_and_putting_it_in_loses_nothing(way):
    path, *own = SHORT[way]
    faulty, fixed, changed = (f"work(a) {{\n  begin_work(a)\n  {line}\n  end_work(a)\n}}\n" for line in own)
    assert losses(path, faulty, fixed, changed)
    assert way == "a negation" or not losses(path, faulty, changed, fixed)


def test_other_work_in_its_function_makes_up_for_no_error():
    for work in ("metrics.record(size)", "if size == 0: self.flush()"):
        changed = AFTER.replace(LIMIT, "").replace("        record.title", f"        {work}\n        record.title")
        assert losses("upload.py", BEFORE, AFTER, changed.replace("def save", "def store"))


GUARDS = {
    "a.rb": "  raise Error, 'too many' if parts.size > LIMIT\n",
    "a.rs": "  if len > self.cap {\n    return Err(Error::Full);\n  }\n",
    "a.go": '  if n < 0 {\n    return fmt.Errorf("negative: %d", n)\n  }\n',
    "a.c": "  if(!conn ||\n     conn->closed)\n    goto out;\n",
    "a.ts": "  if (\n    !node ||\n    node.done\n  ) {\n    return\n  }\n",
    "a.cs": "  if (buffer == null)\n  {\n    throw new ArgumentNullException();\n  }\n",
    "a.java": "  mutex.lock();\n",
    "bin/tool": "  assert size <= room\n",
}


@pytest.mark.parametrize("path", GUARDS)
def test_in_any_language_a_guard_is_lost_unless_its_function_goes_too(path):
    faulty = "first(a) {\n  begin_work(a);\n  do_work(a);\n}\n\nsecond(b) {\n  other_work(b);\n}\n"
    fixed = faulty.replace("  do_work", f"{GUARDS[path]}  do_work")
    assert {fate for _, fate in losses(path, faulty, fixed, faulty)} == {"removed"}
    assert losses(path, faulty, fixed, faulty[faulty.index("second") :]) == set()


def test_words_in_a_docstring_are_no_check():
    fixed = BEFORE.replace("user):\n", 'user):\n        """Save it,\n        if size or name is right\n        """\n')
    assert losses("upload.py", BEFORE, fixed, fixed.replace("        if size or name is right\n", "")) == set()


def test_a_check_that_a_fix_only_moved_or_reworded_is_not_its_own():
    without = AFTER.replace(LIMIT, "")
    assert (
        losses("upload.py", without.replace("        with self", f"{LIMIT}        with self"), AFTER, without) == set()
    )
    assert losses("upload.py", AFTER.replace("is too large", "is to large"), AFTER, without) == set()


def test_of_two_checks_that_read_the_same_only_the_fixs_own_counts():
    twin = f"\n    def copy(self, size, user):\n        self.flush(user)\n{LIMIT}        return self.clone(size)\n"
    assert losses("upload.py", BEFORE + twin, AFTER + twin, AFTER + twin.replace(LIMIT, "")) == set()
    assert losses("upload.py", BEFORE + twin, AFTER + twin, AFTER.replace(LIMIT, "") + twin)


def test_a_security_fix_comes_first_with_its_advisory_and_how_much_is_undone(shop, fix):
    shop.commit("Add uploads", {"shop/upload.py": BEFORE})
    files = {"shop/upload.py": AFTER, "shop/rates.py": lines(200)}
    mended = shop.commit("Limit the size of uploads\n\nFixes CVE-2031-1234.", files)
    for number in range(8):
        shop.commit(f"fix: crash {number}", {"shop/upload.py": f"{AFTER}\n\nRETRIES = {number}\n"})
    newer = shop.commit("fix: the large cart", {CART: (shop.path / CART).read_text().replace("> 20", ">= 20")})
    shop.write({"shop/upload.py": f"{AFTER}\n\nRETRIES = 7\n".replace(RAISE, "pass"), CART: FAULTY})
    first, *others = review(shop).undone
    assert (first.hash, first.advisories, first.is_whole) == (mended, ["CVE-2031-1234"], False)
    assert [each.hash for each in others] == [newer, fix]
    assert shop.run("review").stdout.splitlines()[3:5] == [
        "    shop/upload.py:7 partly takes back a security fix of 2023-11-15 by Ada for CVE-2031-1234: about 2% of it",
        f"    removed error: {RAISE}",
    ]


@pytest.mark.parametrize(("message", "is_named"), [("fix: crash on short names", False), ("Fix CVE-2031-1234", True)])
def test_where_a_function_is_reworked_an_early_exit_counts_only_for_security(shop, message, is_named):
    shop.commit("Add uploads", {"shop/upload.py": BEFORE})
    mended = shop.commit(message, {"shop/upload.py": AFTER, "shop/rates.py": lines(200)})
    without = AFTER.replace("        if len(name) < 3:\n            return None\n", "")
    shop.write({"shop/upload.py": without.replace("stream.close()", "stream.shut(gently)")})
    assert undone(shop) == [mended]
    shop.write({"shop/upload.py": without.replace("self.count += 1", "self.totals.bump(user)")})
    assert undone(shop) == [mended] * is_named


def test_a_call_that_checks_may_be_replaced_by_its_functions_body():
    helper = "def check_size(size):\n    assert size < MAX\n\n\n"
    faulty = "def read(size):\n    begin()\n    return take(size)\n"
    fixed = helper + faulty.replace("    begin", "    check_size(size)\n    begin")
    assert losses("a.py", faulty, fixed, faulty.replace("    return", "    assert size < MAX\n    return")) == set()
    assert losses("a.py", faulty, fixed, faulty)

"""The project that the manual's examples run on: a small web shop, with a second repository beside it.

    main          v1.0.0, v1.1.0 and v1.2.0, then a breaking change, a feature and a fix that are not released yet
    1.1.x         A maintenance branch. v1.1.1 has a cherry-pick of the security fix, and lacks the other fixes.
    empty-cart    One commit ahead of main: a fix that finishes the task T-4
    tidy-uploads  One commit ahead of main: a refactoring that drops the check of the security fix

`git log --all --graph --stat` in a page's block shows the rest. All of it happens in `YEAR`.
"""

from datetime import UTC, datetime
from pathlib import Path
from textwrap import dedent

from tests.support import HOUR, Repo

YEAR = 2025


def morning(day):
    """Give the time of 9:00 UTC on a day such as "03-24"."""
    return int(datetime.fromisoformat(f"{YEAR}-{day}T09:00").replace(tzinfo=UTC).timestamp())


TODAY = morning("04-14")
"""When a page makes its first commit."""


class Project(Repo):
    def on(self, day, author, message, files):
        """Commit on that day. A file is given by its text, or by a list of replacements in its present text."""
        self.clock = morning(day) - HOUR
        return self.commit(message, {path: self._text(path, change) for path, change in files.items()}, author)

    def _text(self, path, change):
        if isinstance(change, str):
            return dedent(change).lstrip("\n")
        text = (self.path / path).read_text()
        for old, new in change:
            assert old in text, (path, old)
            text = text.replace(old, new, 1)
        return text

    def append(self, path, text):
        return {path: (self.path / path).read_text() + "\n\n" + dedent(text).lstrip("\n")}

    def release(self, day, old, new):
        self.on(day, "Ada", f"Release {new}", {"pyproject.toml": [(f'"{old}"', f'"{new}"')]})
        self.git("tag", f"v{new}")


def task(number, title, *criteria, fields=""):
    header = f"---\nid: T-{number}\nstatus: todo\n{fields}---\n\n# {title}\n\n"
    return {f"tasks/T-{number}.md": header + "".join(f"- [ ] {each}\n" for each in criteria)}


def progress(number, old, new, ticks=0):
    return {f"tasks/T-{number}.md": [(f"status: {old}", f"status: {new}"), *[("[ ]", "[x]")] * ticks]}


def build(home: Path):
    """Make `src/shop` and `src/billing` in a home folder, and index them."""
    shop = Project.create(home / "src/shop")
    _up_to_1_0(shop)
    _up_to_1_1(shop)
    _up_to_1_2(shop)
    _unreleased(shop)
    _open_branches(shop)
    shop.ledger.update(layers=["lines", "functions", "diffs"])
    billing = Project.create(home / "src/billing")
    _billing(billing)
    billing.ledger.update()


def _up_to_1_0(shop):
    start = {
        "README.md": "# Shop\n\nA small web shop.\n",
        "pyproject.toml": '[project]\nname = "shop"\nversion = "0.1.0"\nrequires-python = ">=3.10"\n',
        "requirements.txt": "flask==3.0.3\nrequests==2.31.0\n",
        "shop/cart.py": """
            class Cart:
                def __init__(self):
                    self.items = []

                def add(self, product, quantity):
                    self.items.append((product, quantity))

                def total(self):
                    return sum(product.price * quantity for product, quantity in self.items)

                def average_price(self):
                    count = sum(quantity for _, quantity in self.items)
                    return self.total() / count
            """,
        "tests/test_cart.py": """
            def test_total(cart, tea):
                cart.add(tea, 2)
                assert cart.total() == 2 * tea.price
            """,
    }
    shop.on("01-06", "Ada", "feat(cart): add a shopping cart", start)
    tax = {
        "shop/tax.py": """
            RATES = {"DE": 0.19, "FR": 0.20}


            def tax(amount, country):
                rate = RATES[country]
                return int(amount * rate * 100) / 100
            """,
        "tests/test_tax.py": 'def test_germany():\n    assert tax(100, "DE") == 19\n',
    }
    shop.on("01-09", "Bo", "feat(tax): charge VAT by country (#2)", tax)
    uploads = {
        "shop/uploads.py": """
            from pathlib import Path

            IMAGES = Path("/srv/shop/images")


            def save_image(product, content):
                target = IMAGES / f"{product.number}.png"
                target.write_bytes(content)
                return target
            """,
        "tests/test_uploads.py": 'def test_saving(tea):\n    assert save_image(tea, b"PNG").exists()\n',
    }
    shop.on("01-10", "Ada", "feat(uploads): store product photos (#3)", uploads)
    shop.release("01-13", "0.1.0", "1.0.0")


def _up_to_1_1(shop):
    plan = task(1, "Let sellers upload images", "Keep the file name", "Limit its size", fields="milestone: v1.1\n")
    plan |= task(2, "Accept coupons", "Take a percentage off", "Refuse expired coupons", fields="milestone: v1.2\n")
    shop.on("01-15", "Ada", "Plan images and coupons", plan)
    shop.branch("images")
    named = [("(product,", "(name,"), ('IMAGES / f"{product.number}.png"', "(IMAGES / name).resolve()")]
    uploads = {"shop/uploads.py": named, "tests/test_uploads.py": [("(tea)", "()"), ("tea,", '"tea.png",')]}
    shop.on("01-20", "Cleo", "feat(uploads): keep file names (T-1)", uploads | progress(1, "todo", "doing", 1))
    check = '    if len(content) > MAX_BYTES:\n        raise ValueError("the image is too large")\n'
    limit = [('images")\n', 'images")\nMAX_BYTES = 5_000_000\n'), ("content):\n", f"content):\n{check}")]
    done = progress(1, "doing", "done", 1)
    shop.on("01-22", "Cleo", "feat(uploads): limit the size of images (T-1)", {"shop/uploads.py": limit} | done)
    shop.switch("main")
    shop.clock = morning("01-24") - HOUR
    shop.merge("images", message="Merge pull request #4 from cleo/images\n\nLet sellers upload images")
    shop.git("branch", "-qd", "images")
    shop.release("02-03", "1.0.0", "1.1.0")


def _up_to_1_2(shop):
    coupons = {
        "shop/coupons.py": """
            def discount(total, coupon):
                return total * coupon.percent / 100
            """,
        "tests/test_coupons.py": "def test_discount(coupon):\n    assert discount(200, coupon) == 20\n",
    }
    shop.on("02-10", "Bo", "feat(coupons): take a percentage off (#6)", coupons | progress(2, "todo", "doing", 1))
    rounding = {"shop/tax.py": [("int(amount * rate * 100) / 100", "round(amount * rate, 2)")]}
    rounding |= shop.append("tests/test_tax.py", 'def test_rounding():\n    assert tax(0.99, "DE") == 0.19\n')
    shop.on("02-12", "Ada", "fix(tax): round VAT to the nearest cent (#7)", rounding)
    check = '    if coupon.expires < today:\n        raise ValueError("the coupon has expired")\n'
    expiry = {"shop/coupons.py": [("coupon):\n", f"coupon, today):\n{check}")]}
    expiry |= {"tests/test_coupons.py": [("(coupon)", "(coupon, today)"), ("200, coupon", "200, coupon, today")]}
    message = "feat(coupons): refuse expired coupons (#8)\n\nCloses T-2.\n\nCo-authored-by: Cleo <cleo@example.com>"
    shop.on("02-17", "Bo", message, expiry | progress(2, "doing", "done", 1))
    shop.on("02-20", "Ada", "chore: update requests to 2.32.3 (#9)", {"requirements.txt": [("2.31.0", "2.32.3")]})
    check = '    if not target.is_relative_to(IMAGES):\n        raise ValueError("the name leaves the image folder")\n'
    traversal = {"shop/uploads.py": [(".resolve()\n", f".resolve()\n{check}")]}
    test = 'def test_traversal():\n    with raises(ValueError):\n        save_image("../app.py", b"")\n'
    message = (
        "fix(uploads): prevent path traversal (#11)\n\n"
        "A name such as ../app.py could overwrite any file. This is CVE-2025-99999."
    )
    fix = shop.on("03-03", "Bo", message, traversal | shop.append("tests/test_uploads.py", test))
    shop.branch("1.1.x", "v1.1.0")
    shop.clock += HOUR
    shop.git("cherry-pick", "-x", fix)
    shop.release("03-04", "1.1.0", "1.1.1")
    shop.switch("main")
    shop.release("03-10", "1.1.0", "1.2.0")


def _unreleased(shop):
    milestone = "milestone: v2.0\n"
    plan = task(3, "Count money in cents", "Convert the cart", "Convert the tax", fields=milestone)
    plan |= task(4, "Handle an empty cart", "Show an average price of 0", fields=milestone)
    plan |= task(5, "Export orders as CSV", "Write the rows", "Add a download button", fields=milestone)
    plan |= task(6, "Mail a monthly report", "Attach the export", fields=f"{milestone}depends_on: T-5\n")
    shop.on("03-12", "Ada", "Plan version 2.0", plan)
    cents = {
        "shop/cart.py": [("product.price", "product.cents")],
        "shop/tax.py": [("amount, country", "cents, country"), ("round(amount * rate, 2)", "round(cents * rate)")],
        "tests/test_cart.py": [("tea.price", "tea.cents")],
        "tests/test_tax.py": [("0.99", "99"), ("0.19", "19")],
    }
    shop.on(
        "03-17", "Ada", "feat(cart)!: count money in cents (#14)\n\nCloses T-3.", cents | progress(3, "todo", "done", 2)
    )
    export = {
        "shop/orders.py": """
            import csv


            def export_orders(orders, file):
                rows = ((order.number, order.total) for order in orders)
                csv.writer(file).writerows(rows)
            """,
        "tests/test_orders.py": "def test_export(order, file):\n    export_orders([order], file)\n",
    }
    shop.on("03-24", "Cleo", "feat(orders): export orders as CSV (#15)", export | progress(5, "todo", "doing", 1))
    shop.on("03-26", "Ada", "The monthly report has to wait for the export", progress(6, "todo", "blocked"))
    cap = {"shop/coupons.py": [("coupon.percent", "min(coupon.percent, 100)")]}
    test = "def test_cap(huge_coupon, today):\n    assert discount(200, huge_coupon, today) == 200\n"
    message = "fix(coupons): never take off more than the total (#17)\n\nA coupon of over 100% made the total negative."
    shop.on("04-02", "Cleo", message, cap | shop.append("tests/test_coupons.py", test))


def _open_branches(shop):
    shop.branch("empty-cart")
    guard = {"shop/cart.py": [("self.total() / count", "self.total() / count if count else 0")]}
    guard |= shop.append("tests/test_cart.py", "def test_empty(cart):\n    assert cart.average_price() == 0\n")
    shop.on("04-07", "Bo", "fix(cart): don't crash on an empty cart (T-4)", guard | progress(4, "todo", "done", 1))
    shop.branch("tidy-uploads", "main")
    check = '    if not target.is_relative_to(IMAGES):\n        raise ValueError("the name leaves the image folder")\n'
    shop.on("04-09", "Ada", "refactor(uploads): simplify save_image", {"shop/uploads.py": [(check, "")]})
    shop.switch("main")


def _billing(billing):
    start = {
        "pyproject.toml": '[project]\nname = "billing"\nversion = "0.1.0"\n',
        "billing/invoices.py": 'def number(year, count):\n    return f"{year}-{count}"\n',
    }
    billing.on("02-05", "Bo", "feat: number the invoices", start)
    billing.release("02-06", "0.1.0", "1.0.0")
    billing.on(
        "03-19",
        "Dev",
        "fix: pad invoice numbers so that they sort",
        {"billing/invoices.py": [("{count}", "{count:05}")]},
    )

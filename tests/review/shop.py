"""A small shop with one fix, which the tests of review take back in many ways."""

GUARD = "    if not items:\n        return 0\n"
AVERAGE = f"""\
def average(items):
    prices = [item.price for item in items]
{GUARD}    return sum(prices) / len(prices)
"""
OTHERS = """\


def describe(cart):
    names = ", ".join(item.name for item in cart.items)
    return f"{cart.owner}: {names}"


def is_large(cart):
    return len(cart.items) > 20 and cart.total() > 500
"""
CART, TEST = "shop/cart.py", "tests/test_cart.py"
FIXED = AVERAGE + OTHERS
FAULTY = FIXED.replace(GUARD, "")
FIX = "Fix crash on an empty cart\n\nThe average divided by zero.\n\nFixes #12"


def open_shop(repo):
    """Write the history, and return the fix."""
    repo.commit("Add the cart", {CART: FAULTY, TEST: "def test_average(): ...\n", "README.md": "A shop\n"})
    fix = repo.commit(FIX, {CART: FIXED, TEST: "def test_average(): ...\ndef test_empty(): ...\n"}, author="Bo")
    repo.commit("Describe the shop", {"README.md": "A small shop\n"})
    return fix


def review(repo, *arguments, **options):
    repo.ledger.update()
    return repo.ledger.review(*arguments, **options)


def undone(repo, *arguments, **options):
    return [each.hash for each in review(repo, *arguments, **options).undone]

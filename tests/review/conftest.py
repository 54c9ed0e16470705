import pytest

from tests.review.shop import open_shop
from tests.support import Repo


@pytest.fixture(scope="session")
def first_shop(sealed_room, tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("shop") / "repo")
    fix = open_shop(repo)
    repo.ledger.update(layers=["lines"])
    return repo, fix


@pytest.fixture
def shop(first_shop, tmp_path):
    return first_shop[0].copy(tmp_path / "shop")


@pytest.fixture
def fix(first_shop):
    return first_shop[1]

import pytest

from tests.agent.shop import Shop


@pytest.fixture
def shop():
    return Shop()

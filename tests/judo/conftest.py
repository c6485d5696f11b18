import pytest

from motorskill import judo
from tests.judo.examples import simulated_scenes


@pytest.fixture(scope="session")
def scenes():
    return simulated_scenes()


@pytest.fixture(scope="session")
def model(scenes):
    return judo.train(scenes, simulated=True)

"""Every test that touches Lab Streaming Layer runs its code through one of these fixtures."""

import os

import pytest

from tests.conftest import lacking
from tests.live.isolation import namespace, run_isolated


@pytest.fixture
def isolated():
    """`isolated(function, *arguments)` calls a module-level function away from any network."""
    if os.environ.get("MOTORSKILL_ALL_TESTS") and not namespace():
        pytest.fail("no network namespace can be made here")
    return run_isolated


@pytest.fixture
def sealed():
    """As `isolated`, for code that asks for the network: it runs only inside a network namespace."""
    if not namespace():
        lacking("no network namespace can be made here")
    return run_isolated

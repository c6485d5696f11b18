import pytest
from joblib import parallel_config


@pytest.fixture(autouse=True, scope="module")
def one_process():
    """Starting workers would cost more than these small studies do."""
    with parallel_config(backend="sequential"):
        yield

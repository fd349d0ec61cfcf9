import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def samples():
    """The folder of real files, which may not be passed on and so is not in the repository."""
    folder = os.environ.get("WRISTSCAN_SAMPLES")
    if not folder:
        pytest.skip("WRISTSCAN_SAMPLES does not name the folder of real sample files")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own cases, models, settings and logs."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WRISTSCAN_HOME", str(home))
    return home

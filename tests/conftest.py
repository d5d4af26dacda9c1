import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from helpers import ROOT, Outcome
from mllabs.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def data(request):
    """The folder of real data, which the project may not hold. See docs/data.md."""
    if "MLLABS_DATA" not in os.environ:
        pytest.skip("MLLABS_DATA is not set")
    folder = request.config.invocation_params.dir / os.environ["MLLABS_DATA"]
    assert (folder / "arff" / "vote.arff").is_file(), f"{folder} is not the data folder"
    return folder


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def samples():
    return Path(shutil.copytree(ROOT / "input", "input"))


@pytest.fixture
def mllabs(capsys):
    """The real command, without a new process."""

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run

import os
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the `marki` command in this process, in an empty folder."""
    from marki.cli import main

    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["marki", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Outcome(ended.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def iris(tmp_path_factory):
    """Fisher's irises as two files with a header and species names: (two species, all three)."""
    from sklearn.datasets import load_iris

    data, folder = load_iris(), tmp_path_factory.mktemp("iris")
    lines = ["sepal length,sepal width,petal length,petal width,species"] + [
        ",".join([*map(str, row), data.target_names[kind]])
        for row, kind in zip(data.data.tolist(), data.target, strict=True)
    ]
    (folder / "two.csv").write_text("\n".join(lines[:101]))
    (folder / "three.csv").write_text("\n".join(lines))
    return folder / "two.csv", folder / "three.csv"


@pytest.fixture(autouse=True)
def no_missing_characters_yet():
    """A process warns only once of each, so one test's warning would silence another's."""
    from marki.report import typefaces

    typefaces._reported.clear()


@pytest.fixture(autouse=True)
def no_numeric_work_yet():
    """Small jobs add up until a process turns to Numba, which would then compile for every test."""
    from marki.numeric.arithmetic import Arithmetic

    Arithmetic.plain_work = 0

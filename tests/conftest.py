import os
from dataclasses import dataclass
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.common import DATA
from phonotax import cli

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def _folder(path):
    if not path.is_dir():
        pytest.skip(
            f"the research {path.name} folder is absent; PHONOTAX_DATA names the data folder"
        )
    return path


@pytest.fixture(scope="session")
def data():
    """The folder of real lexicons and ratings, which is not part of the project."""
    return _folder(DATA)


@pytest.fixture(scope="session")
def cases():
    """The folder of files as users bring them, beside the data."""
    return _folder(DATA.parent / "cases")


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        path = Path(tmp_path, name)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return written


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        header, *lines = (line.split("\t") for line in self.out.splitlines())
        return [dict(zip(header, line, strict=True)) for line in lines]


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs `phonotax ...` in this process, in the test's own folder, with its output piped."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = cli.run([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run

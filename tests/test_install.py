"""Installed from a wheel or from git, phonotax works anywhere and writes nothing to itself."""

import os
import stat
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[1]
JOBS = [
    ["compare", "english-latinate", "--max-constraints", "5", "-o", "ʃ.json", "--report", "ʃ.html"],
    ["explain", "nation", "--model", "ʃ.json"],
    ["learn", "english", "--max-constraints", "10", "--tier", "none", "-o", "maxent.json"],
    ["score", "blɪk", "bnɪk"],
    ["measures", "blɪk", "-o", "measures.xlsx"],
    ["generate", "-n", "3"],
    ["search", "ʒ #"],
    ["tableau", "tableau.txt", "--report", "tableau.html"],
    ["serve", "--help"],
]


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def set_writable(folder, writable):
    for path in [folder, *folder.rglob("*")]:
        mode = path.stat().st_mode
        path.chmod(mode | stat.S_IWUSR if writable else mode & ~0o222)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_jobs_run_from_a_read_only_install_in_an_ascii_locale(tmp_path, source):
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT],
            check=True,
        )
        requirement = next(tmp_path.glob("phonotax-*.whl"))
    subprocess.run([scripts / "python", "-m", "pip", "install", "-q", requirement], check=True)
    package = next((tmp_path / "env").rglob("site-packages/phonotax"))
    home = tmp_path / "home"
    home.mkdir()
    (home / "tableau.txt").write_text(
        "\t\t\t*ʃ\tMax\nʃa\tʃa\t3\t1\t0\n\ta\t1\t0\t1\n", encoding="utf-8"
    )
    environment = os.environ | {"HOME": str(home), "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    # Permissions do not bind root, so the test also checks that nothing was added to the package.
    environment |= (
        {"NUMBA_CACHE_DIR": str(home / "numba")} if os.name != "nt" and os.geteuid() == 0 else {}
    )
    before = contents(package)
    set_writable(package, False)
    try:
        for job in JOBS:
            done = subprocess.run(
                [scripts / "phonotax", *job],
                cwd=home,
                env=environment,
                capture_output=True,
                encoding="utf-8",
                check=False,
            )
            assert done.returncode == 0, (job, done.stderr)
            assert done.stdout or "-o" in job
    finally:
        set_writable(package, True)
    assert contents(package) == before
    assert "<img" in (home / "ʃ.html").read_text(encoding="utf-8")

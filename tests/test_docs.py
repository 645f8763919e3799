"""Every example in the manual runs: each page in a folder of its own, from top to bottom."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from benchmarks.common import DATA

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
# What must still be printed, of the output that a page shows: decimals, constraints and pairs.
CHECKED = re.compile(r"\d*\.\d+|(?<=  )\*\S.*?(?=  )|\S+, \*\S+")


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def commands(block):
    """Each command, with the output that is shown under it."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.replace("\\\n", " "), re.MULTILINE)


def has_examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return any(kind in ("console", "pycon", "python") for kind, _, _ in blocks)


def run_line(line, shown, command):
    program, *arguments = (w.replace("$DATA", str(DATA)) for w in shlex.split(line, comments=True))
    redirected = arguments[-1] if arguments[-2:-1] == [">"] else None
    arguments = arguments[:-2] if redirected else arguments
    if program == "python":
        script = [str(ROOT / a) if (ROOT / a).is_file() else a for a in arguments]
        subprocess.run([sys.executable, *script], check=True, cwd=ROOT if "-m" in script else None)
        return
    assert program == "phonotax", f"put this in an sh block, which is not run: {line}"
    terminal = {"TTY_COMPATIBLE": "1", "COLUMNS": "200"} if shown.strip() else {}
    with mock.patch.dict(os.environ, terminal):
        outcome = command(*arguments)
    assert outcome.status == 0, f"{line}\n{outcome.err}"
    stale = set(CHECKED.findall(shown)) - set(CHECKED.findall(outcome.out + outcome.err))
    assert not stale, f"{line} no longer prints {stale}:\n{outcome.out}"
    if redirected:
        Path(redirected).write_text(outcome.out, encoding="utf-8")


@pytest.mark.parametrize("page", [p for p in PAGES if has_examples(p)], ids=page_name)
def test_the_examples_run(page, command):
    names = {"DATA": DATA}
    shutil.copytree(ROOT / "examples", "examples")
    for kind, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if kind in ("console", "pycon", "python") and "DATA" in text and not DATA.is_dir():
            pytest.skip("the rest of this page needs the research data, which is absent")
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif kind == "console":
            for line, shown in commands(text):
                run_line(line, shown, command)
        elif kind == "python":
            exec(text, names)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page_name(page), None, 0)
            runner = doctest.DocTestRunner(
                optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            )
            failures = []
            runner.run(test, out=failures.append, clear_globs=False)
            assert not failures, "".join(failures)
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []

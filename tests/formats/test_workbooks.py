"""A workbook comes back as it went in, and no file is lost to a fault in writing."""

import io
import os
import re
import stat
import subprocess
import sys
from datetime import date, datetime, time, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

import phonotax
from benchmarks.page_client import serving
from phonotax.formats.workbooks import workbook_bytes

COLUMNS = {
    "form": ["pata", "kimu", "solo"],
    "mean": [0.1 + 0.2, 1.1e-11, 1234567.123456789],
    "rt": [512.5, "NA", 3.0],
    "code": ["007", "12", 12.0],
    "day": [date(2024, 2, 29), datetime(2024, 3, 1, 14, 30, 5), ""],
    "clock": [time(9, 5, 1), time(23, 59, 59, 250_000), timedelta(hours=26)],
    "seen": [True, False, "TRUE"],
    "note": [" padded ", "=1+1", "2024-01-01"],
}


def cells(content):
    """The first sheet's name, and its columns with each cell's type."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheet = book.get_sheet_by_index(0, load_merged_cells=False)
    columns = zip(*sheet.to_python(), strict=True)
    return sheet.name, {name: [(type(c), c) for c in rest] for name, *rest in columns}


@pytest.mark.parametrize("way", ["command", "page"])
def test_every_cell_keeps_its_type_and_value(command, write, way):
    book = write("in.xlsx", workbook_bytes([("Items", COLUMNS)]))
    lexicon = write("real.txt", "pata\nkim\nsolo\n")
    if way == "command":
        command("score", "--file", book, "-o", "a.xlsx")
        command(
            "measures", "--file", book, "--lexicon", lexicon, "--only", "length", "-o", "b.xlsx"
        )
        results = [Path(name).read_bytes() for name in ("a.xlsx", "b.xlsx")]
    else:
        with serving() as page:
            runs = [page.run("score", words=book, model="english")]
            runs.append(page.run("measures", words=book, lexicon="english", only="length"))
            results = [run.download("xlsx") for run in runs]
    typed = {name: [(type(cell), cell) for cell in column] for name, column in COLUMNS.items()}
    for content, title in zip(results, ["Scores", "Measures"], strict=True):
        name, columns = cells(content)
        assert (name, {heading: columns[heading] for heading in COLUMNS}) == (title, typed)


def test_numbers_from_a_text_file_become_numbers_and_codes_stay_text(command, write):
    write("in.tsv", "form\tmean\tcode\npata\t0.30000000000000004\t007\nkimu\tNA\t12\n")
    command("check", "in.tsv", "-o", "out.xlsx")
    columns = cells(Path("out.xlsx").read_bytes())[1]
    assert columns["mean"] == [(float, 0.1 + 0.2), (str, "NA")]
    assert columns["code"] == [(str, "007"), (str, "12")]


def test_a_tiny_weight_is_not_zero(write):
    book = write("in.xlsx", workbook_bytes([("Items", COLUMNS)]))
    assert phonotax.read_lexicon(book, weight="mean").weights.tolist() == COLUMNS["mean"]


def test_phonotax_reads_its_own_workbooks_with_no_options(command, write):
    write("in.tsv", "stimulus\tprime\nblɪk\tʃɪp\n")
    command("score", "--file", "in.tsv", "--form", "stimulus", "-o", "out.xlsx")
    assert command("check", "out.xlsx").rows[0]["read_length"] == "4"
    book = write("two.xlsx", workbook_bytes([("Words", COLUMNS), ("Segments", COLUMNS)]))
    assert len(phonotax.read_lexicon(book)) == 3


@pytest.mark.parametrize("stored", [b"<v>0</v>", b"<v></v>", b"<v/>", b""])
def test_a_formula_with_no_stored_value_is_no_count_of_violations(write, stored):
    plain, patched = io.BytesIO(), io.BytesIO()
    rows = [
        ["input", "candidate", "frequency", "Max", "Dep"],
        ["a", "b", 3, "=1+1", 0],
        ["a", "c", 1, 0, 1],
    ]
    with xlsxwriter.Workbook(plain) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    with ZipFile(plain) as source, ZipFile(patched, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, re.sub(b"(?<=</f>)<v>0</v>", stored, source.read(name)))
    with (
        pytest.warns(phonotax.PhonotaxWarning, match="no value for 1 formula"),
        pytest.raises(phonotax.PhonotaxError, match=r'row 2: "=1\+1"'),
    ):
        phonotax.tableau(write("tableau.xlsx", patched.getvalue()))


def test_a_model_replaces_only_a_model_and_keeps_its_permissions(command, write):
    model, notes = phonotax.learn(["pa"], "ngram"), write("notes.json", '{"mine": 1}')
    with pytest.raises(phonotax.PhonotaxError, match="is no phonotax model"):
        model.save(notes)
    assert command("learn", write("words.txt", "pa"), "-o", notes).status == 2
    assert notes.read_bytes() == b'{"mine": 1}'
    saved = model.save("model.json")
    saved.chmod(0o640)
    before = saved.stat().st_mode
    assert stat.S_IMODE(model.save(saved).stat().st_mode) == stat.S_IMODE(before)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_a_full_disk_ends_in_a_message(write):
    arguments = [sys.executable, "-m", "phonotax", "check", write("words.txt", "pa")]
    with Path("/dev/full").open("wb") as full:
        ended = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, encoding="utf-8")
    assert (ended.returncode, ended.stderr) == (
        2,
        "Error: The output cannot be written: No space left on device.\n",
    )


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process with no signal")
def test_being_terminated_while_writing_leaves_no_partial_file(write, tmp_path):
    script = (
        "import os, signal; from phonotax.cli import main;"
        "os.fsync = lambda _: signal.raise_signal(signal.SIGTERM); main()"
    )
    arguments = ["check", write("words.txt", "pa"), "-o", tmp_path / "out.tsv"]
    assert subprocess.run([sys.executable, "-c", script, *arguments]).returncode == 143
    assert [path.name for path in tmp_path.iterdir()] == ["words.txt"]

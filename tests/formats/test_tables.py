import io

import fastexcel
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import phonotax
from phonotax import PhonotaxError, limits
from phonotax.formats import writing
from phonotax.formats.charts import read_chart
from phonotax.formats.constraints import constraint_line, read_constraints
from phonotax.formats.sources import Upload
from phonotax.formats.tables import read_table

CLEAN = "word\tform\tfrequency\nnan\tn a n\t1250\nNULL\tn u l\t0.5\n"


def workbook(sheets, top=0, left=0):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(top + number, left, row)
    return buffer.getvalue()


ROWS = [["word", "form", "frequency"], ["nan", "n a n", 1250], ["NULL", "n u l", 0.5]]
SAME = {
    "clean": CLEAN,
    "commas": CLEAN.replace("\t", ","),
    "semicolons and decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "quoted": '"word","form","frequency"\n"nan","n a n","1,250"\n"NULL","n u l","0.5"\n',
    "capitals": CLEAN.replace("form", " FORM ").replace("frequency", "Frequency"),
    "title": "My words, second draft\n\n" + CLEAN,
    "title with cells": "Exported\t2020\t\n" + CLEAN,
    "Excel's separator hint": "sep=,\n" + CLEAN.replace("\t", ","),
    "blank rows": CLEAN.replace("\n", "\t\r\n\t\t\r\n"),
    "header twice": CLEAN.replace("NULL", "word\tform\tfrequency\nNULL"),
    "UTF-16": CLEAN.encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "workbook": workbook({"words": ROWS, "blank": []}),
    "workbook with notes": workbook({"First": [["Collected in the field"]], "words": ROWS}),
    "Markdown fence": f"```tsv\n{CLEAN}```\n",
    "workbook with a title and margins": workbook({"words": [["Table 1"], [], *ROWS]}, 2, 1),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_a_table_as_it_was_saved_reads_as_the_clean_one(write, content):
    lexicon = phonotax.read_lexicon(write("words.txt", content), weight="frequency")
    assert lexicon.names.to_list() == ["nan", "NULL"]
    assert lexicon.forms.to_list() == ["n a n", "n u l"]
    assert lexicon.weights.tolist() == [1250, 0.5]


@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame, dict])
def test_data_frames_are_lexicons(frame):
    lexicon = phonotax.read_lexicon(frame({"ipa": ["pa", "ti"], "n": [2, 3]}), weight="n")
    assert (lexicon.forms.to_list(), lexicon.weights.tolist()) == (["p a", "t i"], [2, 3])


@pytest.mark.parametrize(
    ("content", "read"),
    [
        ("pa\nitem\nti\n", ["p a", "i t e m", "t i"]),
        ("Nonce words for the pilot\nWord\npa\n", ["p a"]),
        ("# from the pilot\nQuechua roots\npa\n", ["p a"]),
        ("p a\t3\nt i\t4\n", ["p a", "t i"]),
        ("cat\tk æ t\ndog\td ɒ ɡ\n", ["k æ t", "d ɒ ɡ"]),
        (";;; made up\nFRELL  F R EH1 L\nFRELL(1)  F R IY1 L # rare\n", ["F R EH1 L", "F R IY1 L"]),
        ("B L IH K\nP L AE K\n", ["B L IH K", "P L AE K"]),
    ],
)
def test_a_list_without_a_header_loses_no_word(write, content, read):
    assert phonotax.read_lexicon(write("words.txt", content)).forms.to_list() == read


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "words.txt is empty"),
        ("form\tn\n", "has a header but no rows"),
        ("form\tm\npa\t1\n", 'no column "n"'),
        ("a\tb\tn\npa\tta\t1\n", "Say which of a, b, n"),
        ("form\tn\tn\npa\t1\t2\n", 'line 1: two columns are named "n"'),
        ("form,n\npa,1\nta,1,5\n", 'line 3: "5" is in column 3'),
        ("form\tn\npa\t1\n\nta\t1,250\n", 'line 4: "1,250" .* could be 1250 or 1.25'),
        ("form\tn\npa\t950\nka\t31\nta\t1.207\n", 'line 4: "1.207" .* could be'),
        ("form;n\npa;1\nta;1.250\n", 'line 3: "1.250" .* could be'),
        ("form\tn\npa\t1.5\nta\t1,5\nka\t2.5\n", "line 3: .* another decimal mark"),
        ("form\tn\npa\t1\nta\tNaN\n", 'line 3: "NaN" .* is no number'),
        ("form\tn\npa\t1\nta\t-3\n", 'line 3: "-3" .* is below 0'),
        ("form\tn\npa\t1e300\n", "line 2: the weight is over the limit"),
        ("blik,filler\nbnɪk,test\nʃlɛp,filler\n", '"blik", at the top, could be a word'),
        ("form\tn\npa\t0\n", "no word has weight"),
        ("form\tn\npa\t1\nðæ\t1\n".encode("cp1252"), "line 3: .* `encoding="),
        (b"PK\x03\x04 torn", "is damaged"),
        (workbook({"one": ROWS, "two": ROWS}), 'sheets "one", "two". Choose one with `sheet`'),
        (workbook({"one": [["form", "n"], ["pa", 1], ["ta", "x"]]}, top=3), 'row 6: "x"'),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_bad_input_is_refused_with_its_place(write, content, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.read_lexicon(write("words.txt", content), weight="n")


def test_an_excel_error_is_not_an_empty_cell(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "chart.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["", "syl", "voice"], ["p", "-", "-"], ["a", "+"]]):
            sheet.write_row(number, 0, row)
        sheet.write_formula(2, 2, "=1/0", None, "#DIV/0!")
    with pytest.raises(PhonotaxError, match='row 3: "a" has "#DIV/0!" for voice'):
        phonotax.read_lexicon(["pa"], features=tmp_path / "chart.xlsx")


def test_a_rule_labels_words_by_its_first_line_that_fits():
    words = {
        "spelling": ["nation", "ion", "snow"],
        "form": ["neɪʃən", "aɪən", "snoʊ"],
        "label": list("abc"),
    }
    rule = [
        "Long if spelling ends with {",
        " ion, ity} and letters in spelling >= 6",
        "Nasal if n # // final",
        "Other otherwise",
    ]
    table = phonotax.read_lexicon(words, label_rule=rule).table
    assert table["label"].to_list() == ["Long", "Nasal", "Other"]
    assert table["given_label"].to_list() == list("abc")


def test_the_bundled_rule_gives_the_labels_of_the_research_lexicon(data):
    table = phonotax.read_lexicon(data / "en_latinate" / "lexicon.tsv", label_rule="latinate").table
    assert table["label"].equals(table["given_label"])


@pytest.mark.parametrize(
    "content",
    [
        "segment,syl,voice\np,-,-\na,+,0\n",
        "Features of the language\n\tsyl\tvoice\np\t−\t–\na\t+\t\n",
        "syl,voice,segment,remarks\n-,-,p,a stop\n+,0,a,\n",
        "\tp\ta\nsyl\t-\t+\nvoice\t-\t0\n",
        "syl\tvoice\np\t-\t-\na\t+\t0\n",
        "\twb\tsyl\tvoice\n<#\t+\t0\t0\n#>\t+\t0\t0\np\t-\t-\t-\na\t-\t+\t0\n",
        workbook({"chart": [["", "syl", "voice"], ["p", -1, -1], ["a", 1, 0]]}, 1, 1),
    ],
    ids=range(7),
)
def test_a_chart_as_it_was_saved_reads_as_the_clean_one(write, content):
    chart = read_chart(write("chart.txt", content))
    assert (chart.features, chart.rows) == (("syl", "voice"), {"p": "--", "a": "+0"})


INVENTORY = phonotax.read_lexicon(["t a: k", "s n a"]).inventory


def test_a_constraints_file_has_names_weights_classes_and_comments():
    lines = [
        "Stop = {t,k} // a class",
        "",
        "t a: k",
        "*#sn: *# s n, weight 2",
        "count once",
        "Long: prefer Old Norse if on V: a: weight=-1.5",
        "prefer Latin if Stop",
        "prefer Latin",
    ]
    constraints = read_constraints(lines, INVENTORY)
    assert [(c.name, c.prefers, str(c.pattern), c.weight) for c in constraints] == [
        ("", None, "t a: k", None),
        ("*#sn", None, "# s n", 2),
        ("Long", "Old Norse", "any on V: a:", -1.5),
        ("", "Latin", "any {t,k}", None),
        ("", "Latin", "None", None),
    ]
    lines = [constraint_line(constraint) for constraint in constraints]
    assert [constraint_line(c) for c in read_constraints(lines, INVENTORY)] == lines


@given(st.binary(max_size=60) | st.text('form\t,;"\n\r pa1+-0=:{}', max_size=40).map(str.encode))
def test_any_file_is_read_or_refused_by_an_error_of_ours(content):
    for read in (phonotax.read_lexicon, read_chart, lambda file: read_constraints(file, INVENTORY)):
        try:
            assert read(Upload("file.txt", content)) is not None
        except PhonotaxError as error:
            assert "file.txt" in str(error)


HOSTILE = ["=1+1", "{=1+1}", "-ity", "<b>", '"V" a', "a\tb", "http://example.org", "007"]


def test_text_stays_text_in_every_kind_of_table(tmp_path):
    table = pl.DataFrame({"form": HOSTILE, "=score": [-1.5] * len(HOSTILE)})
    sheet = fastexcel.read_excel(writing.write_table(tmp_path / "t.xlsx", table)).load_sheet(0)
    assert sheet.to_polars().equals(table)
    assert (
        read_table(writing.write_table(tmp_path / "t.tsv", table)).frame["form"].to_list()
        == HOSTILE
    )
    spreadsheet = pl.read_csv(writing.write_table(tmp_path / "t.csv", table))
    assert spreadsheet.columns == ["form", "'=score"]
    assert spreadsheet["form"].to_list()[:3] == ["'=1+1", "{=1+1}", "'-ity"]


def test_a_run_that_dies_while_writing_leaves_the_old_file_whole(write, monkeypatch):
    path = write("model.json", "old")

    def die(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(writing.os, "fsync", die)
    with pytest.raises(KeyboardInterrupt):
        writing.write_file(path, "new")
    assert [(file.name, file.read_bytes()) for file in path.parent.iterdir()] == [
        ("model.json", b"old")
    ]


def test_what_phonotax_writes_it_reads_back(tmp_path):
    table = pl.DataFrame({"form": ["-ɪti", "@a"], "note": ["=1", "it's"], "rt": ["512.5", "3"]})
    assert read_table(writing.write_table(tmp_path / "t.csv", table)).frame.equals(table)
    sheet = fastexcel.read_excel(writing.write_table(tmp_path / "t.xlsx", table)).load_sheet(0)
    assert sheet.to_polars()["rt"].to_list() == [512.5, 3]


def test_a_pandas_index_is_a_column_and_a_missing_word_keeps_its_row():
    frame = pd.DataFrame({"item": ["x", "y"], "form": ["blɪk", None]}).set_index("item")
    assert phonotax.check(frame.dropna()).words["item"].to_list() == ["x"]
    assert phonotax.score(frame["form"])["score"].is_null().to_list() == [False, True]


def test_a_length_mark_is_not_the_colon_of_a_name():
    assert str(read_constraints(["*a: t"], INVENTORY)[0].pattern) == "a: t"


@pytest.mark.parametrize(
    ("limit", "content", "read"),
    [
        ("INVENTORY", "\n".join(f"a{n}x b" for n in range(2_000)), phonotax.read_lexicon),
        (
            "FEATURES",
            "\t" + "\t".join(f"f{n}" for n in range(600)) + "\np" + "\t+" * 600,
            read_chart,
        ),
        ("TABLE_COLUMNS", "form\n" + "a\t" * 20_000, read_table),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isupper() else "",
)
def test_input_past_a_limit_is_refused_with_that_limit(write, limit, content, read):
    with pytest.raises(PhonotaxError, match=f"{getattr(limits, limit):,}"):
        read(write("large.tsv", content))


def test_a_chart_with_too_many_classes_is_refused():
    signs = np.random.default_rng(0).choice(["+", "-"], (40, 100))
    chart = {"segment": [f"s{n}x" for n in range(100)]} | {
        f"f{n}": row for n, row in enumerate(signs.tolist())
    }
    with pytest.raises(PhonotaxError, match=f"more than {limits.NATURAL_CLASSES:,} natural"):
        phonotax.learn([" ".join(chart["segment"])], features=chart)


@pytest.mark.parametrize(
    "arguments",
    [
        ["words", "-o", "words"],
        ["words", "-o=./words"],
        ["words", "-owords"],
        ["words", "-o", "t.csv"],
        ["words", "--report", "t.csv"],
    ],
)
def test_no_slip_on_the_command_line_overwrites_a_word_list(command, write, arguments):
    files = [write("words", "pa\nti\n"), write("t.csv", "pa\nti\n")]
    assert command("learn", *arguments, "--kind", "ngram").status == 2
    assert [file.read_bytes() for file in files] == [b"pa\nti\n"] * 2


def test_an_encoding_applies_only_to_the_users_files(write):
    words = write("words.tsv", "form\tlabel\nð a\tLatinate\nn a\tNative\n".encode("cp1252"))
    grammar = phonotax.compare(words, encoding="cp1252", constraints=["prefer Latinate if ð"])
    assert grammar.constraints["share_Latinate"].to_list() == [1]
    assert "ʃ" in str(read_constraints("hayes2014", INVENTORY, "cp1252")[-1].pattern)


def test_too_many_segments_for_class_bigrams_are_refused():
    words = [f"p a{tone}" for tone in range(2 * limits.CLASS_BIGRAM_INVENTORY)]
    with pytest.raises(PhonotaxError, match="801 segments, and the limit is 400"):
        phonotax.learn(words, "class-bigram")


def test_a_header_may_have_numbers_among_its_names(write):
    words = phonotax.read_lexicon(write("years.csv", "word,2023,2024\npata,3,4\ntaki,1,2\n"))
    assert words.table.columns == ["word", "2023", "2024"]
    assert len(words) == 2


@pytest.mark.parametrize("header", ["", "form\n"])
@pytest.mark.parametrize("mark", ",;")
def test_a_bare_list_may_have_two_pronunciations_on_a_line(write, header, mark):
    words = phonotax.read_lexicon(write("list.txt", f"{header}mi\ndeta{mark} dæta\nku\n"))
    assert words.forms.to_list() == ["m i", "d e t a", "d æ t a", "k u"]

"""Tableau files as people save them."""

import contextlib
import io
import json
import math

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phonotax
from phonotax import PhonotaxError, PhonotaxWarning
from phonotax.formats.sources import Upload
from phonotax.formats.tableaux.candidates import read_tableaux
from phonotax.formats.writing import as_excel
from phonotax.report.views import document

CSV = "Input,Output,Frequency,Onset,Dep\nap,ap,1.5,1,0\nap,tap,4,0,1\naa,aa,0,2,0\naa,tata,3,0,2\n"
OTSOFT = (
    "\t\t\tOnset\tDep\n\t\t\tOns\tD\n"
    "ap\tap\t1.5\t1\t0\n\ttap\t4\t0\t1\naa\taa\t0\t2\t0\n\ttata\t3\t0\t2\n"
)
FRAME = pl.read_csv(io.StringIO(CSV))
DIALECTS = {
    "otsoft": OTSOFT,
    "one header": OTSOFT.replace("\t\t\tOns\tD\n", ""),
    "empty zeros, cut off": OTSOFT.replace("\t0\n", "\n").replace("\t0\t", "\t\t"),
    "trailing tabs": OTSOFT.replace("\n", "\t\t\r\n"),
    "title and gaps": "Hiatus, draft 2\n\n" + OTSOFT.replace("aa\taa", "\naa\taa"),
    "header again": OTSOFT.replace("aa\taa", "\t\t\tOnset\tDep\naa\taa"),
    "ot-help": OTSOFT + "\n[end of tableaux]\n\n[minimal weight]\t1\n",
    "otsoft as csv": OTSOFT.replace("\t", ","),
    "moved right": "".join(f"\t{line}\n" for line in OTSOFT.splitlines()),
    "utf-16": OTSOFT.encode("utf-16"),
    "stars": "UR,SR,Count,Onset,Dep\nap,ap,1.5,*!,\n,tap,4,,*\naa,aa,,*!*,\n,tata,3,,**\n",
    "minus signs": "UR,SR,n,Onset,Dep\nap,ap,1.5,-1,\n,tap,4,,-1\naa,aa,,−2,\n,tata,3,,-2\n",
    "decimal commas": CSV.replace(",", ";").replace(".", ","),
    "another language": CSV.replace("Input,Output,Frequency", "Entrada,Salida,Frecuencia"),
    "row numbers": pd.read_csv(io.StringIO(CSV)).to_csv(),
    "other order": FRAME.select("Onset", "Frequency", "Output", "Dep", "Input").write_csv(),
    "notes": FRAME.with_columns(Comment=pl.lit("checked")).write_csv(),
    "shuffled": FRAME[[0, 2, 1, 3]].write_csv(),
    "excel": as_excel({"tableaux": FRAME}),
}


def upload(content):
    return Upload("t.txt", content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize(
    "source",
    [*map(upload, DIALECTS.values()), FRAME, pd.read_csv(io.StringIO(CSV)).replace(0, None)],
    ids=[*DIALECTS, "polars", "pandas"],
)
def test_every_dialect_gives_the_same_tableaux(source):
    read = read_tableaux(source)
    assert read.constraints == ("Onset", "Dep")
    assert read.offsets.tolist() == [0, 2, 4]
    assert read.inputs.to_list() == ["ap", "ap", "aa", "aa"]
    assert read.candidates.to_list() == ["ap", "tap", "aa", "tata"]
    assert read.counts.tolist() == [1.5, 4, 0, 3]
    assert read.violations.tolist() == [[1, 0], [0, 1], [2, 0], [0, 2]]
    assert read.faithful.tolist() == [True, False, True, False]


@pytest.mark.parametrize(
    "text", [OTSOFT + "aa\taa\t1\t2\t0\n\ttata\t3\t0\t2\n", CSV + "aa,tata,3,0,2\naa,aa,1,2,0\n"]
)
def test_an_input_that_comes_again_is_another_tableau(text):
    with pytest.warns(PhonotaxWarning, match=r'line [67]: the input "aa" comes again'):
        assert read_tableaux(upload(text)).offsets.tolist() == [0, 2, 4, 6]


def test_a_slip_in_an_input_is_pointed_out():
    with pytest.warns(PhonotaxWarning, match='line 2: "ap" is the only candidate for "Ap"'):
        read_tableaux(upload(CSV.replace("ap,ap", "Ap,ap")))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("\t\t\tMax\tCount\nta\tta\t1\t0\t1\n\tt\t0\t1\t0\n", {}),
        ("input,output,Max,Dep\nta,ta,0,1\n,t,1,0\n", {"ranking": "columns"}),
        ("input,output,Max,Dep\nta,ta,0,1\n,t,1,0\n", {"ranking": "max >> dep"}),
        ("input,output,Max,Dep\nweights,,2,1\nta,ta,0,1\n,t,1,0\n", {}),
    ],
)
def test_a_constraint_is_not_taken_for_the_frequencies(text, options):
    analysis = phonotax.tableau(upload(text), "ot", **options)
    assert analysis.candidates["fatal"].to_list() == [None, "Max"]


def test_the_user_may_mark_another_candidate_as_faithful():
    marked = FRAME.with_columns(is_faithful=pl.Series(["", "yes", "", ""]))
    assert read_tableaux(marked).faithful.tolist() == [False, True, True, False]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("4\t0\t1", "4\t0\t1\t1", 'line 4: "1" is in column 6'),
        ("4\t0\t1", "4\t1", "line 4: this row has violations for 1 of 2"),
        ("\ttap", "tap", "line 4: this row has violations for 1 of 2"),
        ("4\t0\t1", "4\t0\tone", 'line 4: "one" in the column "Dep" is no number'),
        ("4\t0\t1", "4\t0\tnan", 'line 4: "nan" in the column "Dep" is no number'),
        ("4\t0\t1", "4\t0\t1e300", "line 4: .* over the limit"),
        ("tap\t4", "tap\t-4", 'line 4: "-4" .* is below 0'),
        ("\ttap", "\t", "line 4: .* has no candidate"),
        ("ap\tap", "\tap", "line 3: the first candidate has no input"),
        ("Dep", "Onset", 'line 1: two columns are named "Onset"'),
        ("\t\t\tOnset\tDep\n\t\t\tOns\tD\n", "", "line 1: found no header"),
    ],
)
def test_a_fault_is_reported_with_its_line(old, new, message):
    with pytest.raises(PhonotaxError, match=f"t.txt, {message}"):
        phonotax.tableau(upload(OTSOFT.replace(old, new, 1)))


def test_the_reported_otsoft_dialects(cases, command):
    files = sorted((cases / "otsoft_dialects").glob("*.txt"))
    assert len(files) == 7
    for file in files:
        result = json.loads(command("tableau", file, "--json").out)
        chances = [0.75, 0.25, 0.5625, 0.1875, 0.1875, 0.0625]
        if file.stem == "input_reused":
            chances += [0.75, 0.25]
        else:
            assert result["log_likelihood"] == pytest.approx(-40.4881, abs=1e-4)
        assert list(result["weights"]) == ["NoCoda", "Max"]
        assert result["weights"]["Max"] - result["weights"]["NoCoda"] == pytest.approx(
            math.log(3), 1e-5
        )
        assert [row["probability"] for row in result["candidates"]] == pytest.approx(chances, 1e-5)


cells = st.sampled_from(
    ["", "0", "1", "2", "-1", "*!", "1,5", "a", "☞", "weight", "input", "Dep", '"']
)
edits = st.lists(
    st.tuples(st.integers(0, 5), st.integers(0, 5), st.lists(cells, max_size=2)), max_size=4
)


@given(edits)
def test_any_edit_of_a_file_gives_a_result_or_a_clear_error(edits):
    rows = [line.split("\t") for line in OTSOFT.splitlines()]
    for row, column, new in edits:
        rows[row][column : column + 1] = new
    with contextlib.suppress(PhonotaxError):
        result = phonotax.tableau(upload("\n".join(map("\t".join, rows))), "all")
        assert "Maxent" in str(result)
        assert list(json.loads(document(result).json())) == ["ot", "hg", "maxent"]


LETTERED = ",,Onset,Max,Dep\n/ata/,{},,*,\n,{},*!,,\n,{},,,*!\n"


@pytest.mark.parametrize(
    "typed",
    [
        ("☞ a. ta", "b. a.ta", "c. ʔa.ta"),
        ("a. ☞ ta", "b. a.ta", "c. ʔa.ta"),
        ("(a) ☞ta", "(b) a.ta", "(c) ʔa.ta"),
        ("-> 1. ta", "2. a.ta", "3. ʔa.ta"),
        ("☞a.ta", "b.a.ta", "c.ʔa.ta"),
        ("☞ b. ta", "a.ta", "a. ʔa.ta"),
        ("☞ta", "a.ta", "ʔa.ta"),
    ],
)
def test_a_candidates_letter_is_no_syllable(typed):
    tableaux = read_tableaux(Upload("t.csv", LETTERED.format(*typed).encode()))
    assert tableaux.candidates.to_list() == ["ta", "a.ta", "ʔa.ta"]
    assert tableaux.faithful.tolist() == [False, True, False]
    assert tableaux.counts.tolist() == [1, 0, 0]


@pytest.mark.parametrize("headings", ["H,p", "Harmony,exp(-H)", "eH,probability", "Z,predicted"])
def test_a_spreadsheets_own_harmonies_and_probabilities_are_no_constraints(write, headings):
    rows = "pat,pat,30,1,0,1,0.73\n,pa,10,0,1,2,0.27\n"
    file = write("t.csv", f"input,candidate,frequency,NoCoda,Max,{headings}\n{rows}")
    with pytest.warns(PhonotaxWarning, match="worked out from the violations"):
        weights = phonotax.tableau(file).weights
        ranked = phonotax.tableau(file, ranking="columns")
    assert ranked.tableaux.constraints == ("NoCoda", "Max")
    assert weights == pytest.approx({"NoCoda": 0, "Max": math.log(3)}, abs=1e-4)


def test_a_constraint_on_high_tones_may_be_called_h(write):
    text = "input,candidate,frequency,Max,{}\npá,pá,3,0,{}\n,pa,1,1,\n"
    for heading, mark in (("*H", "1"), ("H", "*")):
        tableaux = read_tableaux(write("t.csv", text.format(heading, mark)))
        assert tableaux.constraints == ("Max", heading)
    stated = phonotax.tableau(write("t.csv", text.format("H", "1")), weights="Max=2, H=1")
    assert stated.weights == {"Max": 2, "H": 1}


@pytest.mark.parametrize("ranking", ["Dep > *V>V", "Dep>*V>V", "Dep >> *V>V", "Dep ≫ *v>v"])
def test_a_ranking_means_strict_ranking_with_any_sign(write, command, ranking):
    file = write("t.csv", CSV.replace("Onset", "*V>V"))
    result = json.loads(command("tableau", file, "--ranking", ranking, "--json").out)
    assert (result["theory"], result["ranking"]) == ("ot", [["Dep"], ["*V>V"]])


def test_weights_name_a_file_by_its_ending_but_never_with_an_equals_sign(write):
    path = write("w.tsv", "constraint\tweight\nOnset\t3\nDep\t2\n")
    assert phonotax.tableau(FRAME, weights=str(path)).weights == {"Onset": 3, "Dep": 2}
    with pytest.raises(PhonotaxError, match="is no number"):
        phonotax.tableau(FRAME, weights=f"Onset={path}")
    with pytest.raises(PhonotaxError, match="goes with `prior`"):
        phonotax.tableau(FRAME, sigma=str(path))


@pytest.mark.parametrize("theory", ["ot", "hg", "maxent"])
def test_an_input_never_observed_is_predicted_and_changes_nothing_learned(theory):
    clean = FRAME.with_columns(Max=0, Frequency=pl.col("Frequency") * 2)
    unseen = pl.DataFrame(
        [("ip", "ip", 0, 1, 0, 0), ("ip", "tip", 0, 0, 1, 0), ("ip", "p", 0, 1, 0, 1)],
        schema=clean.schema,
        orient="row",
    )
    options = {"folds": 2, "hold_out": "inputs", "simulations": 3} if theory == "maxent" else {}
    with pytest.warns(PhonotaxWarning, match='no candidate for "ip" .* left out of learning'):
        analysis = phonotax.tableau(pl.concat([clean[:2], unseen, clean[2:]]), theory, **options)
    expected = phonotax.tableau(clean, theory, **options)
    assert analysis.constraints.equals(expected.constraints)
    assert analysis.candidates.filter("wins", input="ip")["candidate"].to_list() == ["tip"]
    assert "only a prediction" in " ".join(str(analysis).split())
    if theory == "maxent":
        assert analysis.maxent.statistics == expected.maxent.statistics
        assert analysis.cross_validation.equals(expected.cross_validation)


def test_with_no_input_observed_there_is_nothing_to_learn():
    with pytest.raises(PhonotaxError, match="no tableau has a winner"):
        phonotax.tableau(FRAME.with_columns(Frequency=0))


def test_what_follows_the_end_marker_is_passed_over_with_a_remark(write):
    file = write("t.txt", OTSOFT + "[end of tableaux]\n[minimal weight]\t0.1\n")
    with pytest.warns(PhonotaxWarning, match=r'line 8: passed over 1 line .*weight\] 0.1"'):
        assert len(read_tableaux(file)) == 2


def test_the_files_of_otsoft_and_ot_help_give_their_grammars(cases):
    folder = cases / "tableau_files"
    weights = phonotax.tableau(folder / "unobserved_input.txt").weights
    assert weights["NoCoda"] - weights["Max"] == pytest.approx(math.log(3))
    assert phonotax.tableau(folder / "end_marker.txt", "ot").ranking == [["NoCoda"], ["Max"]]

"""Each task gives what the command that it shows gives, and long ones hold nothing up."""

import json
import math
import re
import shlex
from html import unescape

import pytest
from fastexcel import read_excel

from phonotax import load
from phonotax.report.editing import constraints_text
from phonotax.web.calls import Call
from phonotax.web.outcomes import outcome_of
from phonotax.web.tasks import TASKS

EXAMPLES = [(verb, form) for verb, task in TASKS.items() for _, form in task.examples]


def repeated(result, command, write):
    """Download the files that a result names, and run its command among them."""
    for url, name in re.findall(r'href="(\S+/inputs/\d+)" download>(.*?)<', result.html):
        write(unescape(name), result.http.get(url).content)
    shown = unescape(re.search(r"<code>(phonotax .*?)</code>", result.html, re.DOTALL)[1])
    return command(*shlex.split(shown)[1:])


@pytest.mark.parametrize(("verb", "form"), EXAMPLES, ids=[verb for verb, _ in EXAMPLES])
def test_every_example_is_repeated_by_its_command(served, command, write, verb, form):
    few = {"max_constraints": 2} if "max_constraints" in form else {}
    result = served.run(verb, **(TASKS[verb].blank() | form | few))
    assert repeated(result, command, write).out == result.download("tsv").decode()
    assert result.download("xlsx").startswith(b"PK")
    assert b"codepoint" not in result.download("tex")
    assert "phonotax " + verb in result.download("html").decode()


def test_a_model_keeps_how_its_words_were_read(served, command, write, tmp_path):
    words = write("danish.csv", "lyd;n\ntøn;1,5\nðæt;3\n".encode("cp1252"))
    read = served.word_list(words, encoding="cp1252", form="lyd", weight="n", log_weight="on")
    model = served.run("learn", lexicon=read, kind="ngram", order=2)
    repeated(model, command, write)
    assert (tmp_path / "danish-ngram.json").read_bytes() == model.download("json")
    for verb, field in (("score", {"model": model}), ("measures", {"lexicon": read})):
        typed = {"words": "typed", "words.text": "tæn\n-ity", "only": "neighbors"}
        scores = served.run(verb, **typed, **field)
        assert repeated(scores, command, write).out == scores.download("tsv").decode()


def test_a_group_gets_a_model_by_its_name_and_never_by_a_path(served, command, write):
    words = served.word_list(write("sides.tsv", "form\tlabel\npa\tx\npi\tx\nta\ty\nti\ty\n"))
    mine = served.run("learn", lexicon=words, kind="ngram", order=1)
    form = {"lexicon": words, "method": "absolute"}
    result = served.run("compare", sides="x = sides-ngram.json\ny = positional", **form)
    assert result.table["kind"].to_list() == ["ngram", "positional"]
    assert repeated(result, command, write).out == result.download("tsv").decode()
    path = write("elsewhere.json", mine.download("json"))
    assert "no model of this project" in served.attempt("compare", sides=f"x={path}", **form).error


def test_a_model_downloads_without_its_words_if_it_can_do_without(served, homorganic, write):
    words = served.word_list(homorganic)
    grammar = served.run("learn", lexicon=words, max_constraints=2)
    assert "/download/no-words.json" in grammar.html
    assert not load(write("shared.json", grammar.download("no-words.json"))).holds_words
    assert "no-words" not in served.run("learn", lexicon=words, kind="neighbors").html


def test_words_on_one_line_are_no_header(served):
    typed = {"words": "typed", "words.text": "word, blick"}
    assert served.run("score", model="english", **typed).table["form"].to_list() == [
        "word",
        "blick",
    ]


def test_a_word_that_begins_with_a_hyphen_is_no_option():
    call = Call("score", {"words": ["-ity"], "form": "-x"})
    assert call.arguments == ["score", "--form=-x", "--", "-ity"]


def test_a_downloaded_model_opens_again(served, homorganic, write):
    learned = served.run("learn", lexicon=served.word_list(homorganic), max_constraints=5)
    opened = served.run("show", source=write("mine.json", learned.download("json")))
    assert opened.table.equals(learned.table)
    assert "--model mine.json" in served.explain("panpa", opened)
    assert "is damaged" in served.attempt("show", source=write("cut.json", '{"format"')).error


def test_a_grammars_lines_give_the_same_grammar_again(served):
    lines = constraints_text(load("hayes2014"))
    typed = {"constraints": "typed", "constraints.text": lines, "keep_weights": "on"}
    again = served.run("compare", lexicon="english-latinate", **typed).table
    columns = ["name", "pattern", "prefers", "weight", "share_Native"]
    assert again[columns].equals(served.run("show", source="hayes2014").table[columns])


def test_remarks_reach_the_user_and_the_report(served, write):
    read = served.word_list(write("twice.tsv", "word\tform\na\tp a\na\tp a\n"))
    assert "1 row repeated" in read.text
    assert "1 row repeated" in read.download("html").decode()


def test_a_word_with_no_score_keeps_its_row_and_is_counted(served):
    scores = served.run("score", words="typed", model="english", **{"words.text": "blɪk\nbl%k"})
    assert scores.table["score"].is_null().to_list() == [False, True]
    assert "1 score missing: line 2" in scores.text


def test_a_long_job_holds_nothing_up_and_is_cancelled(served, endless):
    url = served.submit("compare", **endless).json()["url"]
    while not (status := served.http.get(f"{url}/status").json())["done"]:
        assert not status["ended"], status["error"]
    assert "onset b l" in served.explain("blɪk")
    assert len(served.run("search", pattern="# s f", lexicon="english").table) > 1
    assert not served.http.get(f"{url}/status").json()["ended"]
    assert "Cancelled" in served.http.post(f"{url}/cancel").json()["error"]
    assert served.http.get(f"{url}/download/tsv").status_code == 404


def test_a_removed_word_list_is_no_longer_offered(served, homorganic):
    read = served.word_list(homorganic)
    served.http.delete(read.url).raise_for_status()
    assert "is not here" in served.attempt("learn", lexicon=read).error


def test_check_shows_segments_weights_and_symbols_with_no_features(write, command):
    words = write("w.tsv", "form\tfrequency\nt͡ʃa\t3\nt a Q\t1\n")
    outcome = command("check", words, "--weight", "frequency", "--json")
    read = json.loads(outcome.out)
    assert [row["read_as"] for row in read["rows"]] == ["t͡ʃ a", "t a Q"]
    assert (read["total_weight"], read["segments"][-1]["tokens"]) == (4, 2)
    assert [each["segment"] for each in read["segments"] if not each["has_features"]] == ["Q"]
    assert 'line 3: "Q"' in outcome.err


def test_tableaux_that_no_ranking_fits_show_their_conflict(served, write):
    rows = "\t\t\tA\tB\nx\ta\t1\t1\t0\n\tb\t0\t0\t1\ny\ta\t1\t0\t1\n\tb\t0\t1\t0\n"
    result = served.run("tableau", source=write("t.txt", rows), theory="ot")
    assert "LaTeX" not in result.text
    assert {"conflict", "candidates"} <= set(read_excel(result.download("xlsx")).sheet_names)


def test_measures_take_a_list_as_it_was_narrowed(served, homorganic):
    some = served.word_list(homorganic, where="ʃ")
    table = served.run("measures", words=homorganic, lexicon=some, only="neighbors").table
    assert table["in_lexicon"].to_list() == [str("ʃ" in form).lower() for form in table["form"]]


def test_every_otsoft_dialect_gives_the_same_fit(served, cases):
    for path in sorted((cases / "otsoft_dialects").glob("*.txt")):
        result = served.run("tableau", source=path)
        weights = dict(result.table.select("constraint", "weight").iter_rows())
        assert float(weights["Max"]) - float(weights["NoCoda"]) == pytest.approx(math.log(3))
        assert ("3 tableaux" if "reused" in path.name else "-40.488") in result.text


def test_a_typed_word_is_given_the_columns_that_its_model_needs(served, write):
    rows = "form,rating,n\nblɪk,6,3\nbnɪk,2,1\nlbɪk,1,2\nstɪn,7,5\nvlæk,4,1\n"
    fitted = served.run("ratings", source=write("r.csv", rows), predictor="n", model="english")
    assert "“Other facts of the word”" in served.explain("blɪk", fitted)
    form = {"word": ["blɪk"], "model": [fitted.key], "column": ["n = 4"]}
    answer = served.http.post("/explain", json=form).json()["html"]
    assert "predicted rating" in answer
    assert "--column n=4" in answer


def test_a_plot_downloads_for_print(served, write):
    result = served.run("ratings", source=write("r.csv", "form,rating\nblɪk,6\nbnɪk,2\nlbɪk,1\n"))
    assert "/download/plot1.pdf" in result.html
    assert result.download("plot1.pdf").startswith(b"%PDF")
    assert result.download("plot1.png").startswith(b"\x89PNG")


def test_what_a_model_loses_without_its_words_is_said_only_beside_that_download():
    outcome = outcome_of(Call("show", {"source": "english"}))
    assert not outcome.remarks
    assert "counts no neighbours" in outcome.wordless_loss

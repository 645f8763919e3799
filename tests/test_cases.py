"""Files as users bring them give the results that are stated beside them, by every way in."""

import math
import re
import warnings

import pytest

import phonotax
from benchmarks.page_client import serving


@pytest.fixture(scope="module")
def page():
    with serving() as served:
        yield served


@pytest.fixture(params=["library", "command", "page"])
def scores(request, command, cases):
    """Learn from one file and score words. Gives the rows, and all that was said or refused."""

    def by_library(lexicon, words, options):
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            try:
                rows = phonotax.learn(lexicon, **options).score(words).to_dicts()
            except phonotax.PhonotaxError as error:
                return None, str(error)
        return rows, " ".join(str(each.message) for each in said)

    def by_command(lexicon, words, options):
        flags = []
        for name, value in options.items():
            for each in value if isinstance(value, tuple) else [value]:
                flags += [f"--{name.replace('_', '-')}", *([] if each is True else [each])]
        learned = command("learn", lexicon, *flags, "-o", "model.json")
        if learned.status:
            return None, learned.err
        typed = words if isinstance(words, list) else ["--file", words]
        rows = command("score", "--model", "model.json", *typed).rows
        return [
            row | {"score": float(row["score"]) if row["score"] else None} for row in rows
        ], learned.err

    def by_page(lexicon, words, options):
        page = request.getfixturevalue("page")
        read = page.attempt("check", lexicon=lexicon, **options)
        learned = read if read.error else page.attempt("learn", lexicon=read, **options)
        if learned.error:
            return None, learned.text
        if isinstance(words, list):
            given = {"words": "typed", "words.text": "\n".join(words)}
        else:
            given = {"words": words}
        table = page.run("score", model=learned, **given).table
        return table.cast({"score": float}).to_dicts(), read.text + learned.text

    ways = {"library": by_library, "command": by_command, "page": by_page}

    def run(lexicon, words=None, **options):
        path = cases / lexicon
        words = path.parent / words if isinstance(words, str) else words or path
        options = {"kind": "ngram"} | options
        if "features" in options:
            options["features"] = path.parent / options["features"]
        rows, run.said = ways[request.param](path, words, options)
        run.rows = rows
        return rows and [row["score"] for row in rows]

    return run


FREQUENCY = {"weight": "frequency"}
SAME_AS_CLEAN = {
    "ascii_g/clean.tsv": (
        "ascii_g.tsv mixed.tsv",
        {"features": "features.tsv", "kind": "class-bigram"},
    ),
    "cmudict/clean.tsv": ("new_style.dict old_style.dict", {}),
    "encodings_line_ends/clean.tsv": (
        "utf8_bom.tsv crlf.tsv cr_only.tsv utf16le_excel.txt utf16be.txt",
        FREQUENCY,
    ),
    "missing_frequency/clean.tsv": ("blank.tsv na.tsv nan.tsv short_row.tsv", {}),
    "multichar_segments/clean.tsv": ("unspaced.tsv", {"features": "inventory.txt"}),
    "nan_null_words/clean.tsv": ("comma.csv unspaced.tsv", FREQUENCY),
    "nfc_nfd/clean.tsv": ("nfd.tsv nfd_unspaced.tsv mixed.tsv mark_order.tsv", {}),
    "semicolon_decimal_comma/clean.csv": (
        "semicolon.csv semicolon_grouped.csv thousands_comma.tsv",
        FREQUENCY,
    ),
    "stress_tone/clean.tsv": (
        "stress.tsv stress_before_vowel.tsv tone_digits.tsv tone_letters.tsv",
        {"ignore": ("stress", "tone")},
    ),
    "tie_bars/clean.tsv": ("unspaced.tsv tie_below.tsv ligatures.tsv", {}),
    "whitespace/clean.tsv": ("stray.tsv double.tsv nbsp.tsv blank_lines.tsv", FREQUENCY),
}


@pytest.mark.parametrize("clean", SAME_AS_CLEAN)
def test_a_messy_file_teaches_and_scores_as_the_clean_one(scores, clean):
    others, options = SAME_AS_CLEAN[clean]
    folder, name = clean.split("/")
    expected = scores(clean, **options)
    assert all(expected)
    for other in others.split():
        assert scores(f"{folder}/{other}", name, **options) == pytest.approx(expected), other
        assert scores(clean, other, **options) == pytest.approx(expected), other


@pytest.mark.parametrize(
    ("file", "options", "lengths", "types"),
    [
        ("ascii_g/mixed.tsv", {}, [3, 3, 3, 3], 5),
        ("cmudict/old_style.dict", {}, [4, 4, 5, 5], 13),
        ("cmudict/new_style.dict", {"where": "variant = 1"}, [4, 5, 5], 13),
        ("cmudict/punctuation_words.dict", {}, [3, 4, 2, 4], 12),
        ("encodings_line_ends/one_column_bom.txt", {}, [3, 3, 3], 6),
        ("encodings_line_ends/cp1252.tsv", {"encoding": "cp1252"}, [3, 3, 3], 6),
        (
            "multichar_segments/unspaced.tsv",
            {"features": "inventory_reversed.txt"},
            [4, 4, 5, 4, 4],
            15,
        ),
        ("multichar_segments/spaced_cluster.tsv", {"features": "inventory.txt"}, [4, 3], 15),
        ("nan_null_words/unspaced.tsv", {}, [3, 4, 2, 3, 3, 3, 4], 10),
        ("nfc_nfd/nfd_unspaced.tsv", {}, [3] * 5, 7),
        ("stress_tone/stress.tsv", {"ignore": "stress"}, [4, 4, 6], 5),
        ("tie_bars/ligatures.tsv", {}, [3, 3, 3, 4], 8),
        ("whitespace/nbsp.tsv", {}, [4, 3, 3], 4),
    ],
)
def test_words_have_the_stated_segments(cases, file, options, lengths, types):
    path = cases / file
    options = {name: path.parent / v if name == "features" else v for name, v in options.items()}
    lexicon = phonotax.read_lexicon(path, **options)
    assert (lexicon.lengths.tolist(), len(lexicon.inventory)) == (lengths, types)


BY_FEATURES = {"kind": "class-bigram"}


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("encodings_line_ends/cp1252.tsv", {}, "cp1252.tsv, line 3: .*UTF-8.*(--|`|“)[Ee]ncoding"),
        (
            "feature_chart_gaps/words.tsv",
            {"features": "missing_segment.tsv"} | BY_FEATURES,
            'words.tsv, line 4: "u"',
        ),
        (
            "feature_chart_gaps/words.tsv",
            {"features": "conflicting_rows.tsv"},
            'lines 3 and 7: "k"',
        ),
        (
            "feature_chart_gaps/words.tsv",
            {"features": "short_row.tsv"},
            'line 3: "k" has 3 values for 4',
        ),
        ("log_frequency/all_zero.tsv", FREQUENCY, "no word has weight"),
        ("log_frequency/negative.tsv", FREQUENCY, 'line 3: "-3"'),
        *(
            (f"missing_frequency/{name}.tsv", FREQUENCY, "line 4")
            for name in ("blank", "na", "nan", "short_row")
        ),
        ("semicolon_decimal_comma/ambiguous.tsv", FREQUENCY, 'line 4: "1,250"'),
        ("stress_tone/only_mark.tsv", {}, "line 3"),
        ("tie_bars/dangling_tie.tsv", {}, r"line 3: .*U\+0361"),
    ],
)
def test_a_faulty_file_is_refused_by_its_line(scores, file, options, message):
    assert scores(file, **options) is None
    assert re.search(message, scores.said)


@pytest.mark.parametrize(
    ("file", "options", "neighbors"),
    [
        ("ascii_g/mixed.tsv", {}, [2, 2]),
        ("nfc_nfd/mixed.tsv", {}, [2, 2]),
        ("whitespace/stray.tsv", {}, [2, 2, 2, 2]),
        ("identical_features/words.tsv", {"features": "identical.tsv"}, [2, 1]),
    ],
)
def test_test_words_have_the_stated_neighbors(scores, file, options, neighbors):
    assert scores(file, "test.txt", kind="neighbors", **options) == neighbors


def test_homophones_count_by_the_rule_that_is_chosen(scores):
    file = "homophones_duplicates/words.tsv"
    assert scores(file, "test.txt", kind="neighbors")[0] == 5
    assert "line 4 on line 5" in scores.said
    assert scores(file, "test.txt", kind="neighbors", distinct="entries")[0] == 4
    assert scores(file, "test.txt", kind="neighbors", distinct="forms") == [2, 1]
    merged = scores(file, "test.txt", distinct="forms", **FREQUENCY)
    assert merged == pytest.approx(
        scores("homophones_duplicates/collapsed.tsv", "test.txt", **FREQUENCY)
    )


def test_a_curly_apostrophe_is_still_an_ejective(scores):
    options = {"features": "clean.tsv"} | BY_FEATURES
    expected = scores("feature_chart_gaps/words.tsv", **options)
    assert scores("feature_chart_gaps/words_curly_apostrophe.tsv", **options) == expected
    assert scores.rows[1]["read_as"] == "kʼ a t"


def test_segments_with_identical_features_are_named(scores):
    scores("identical_features/words.tsv", "test.txt", features="identical.tsv", **BY_FEATURES)
    assert '"e" and "ɛ" have the same features' in scores.said
    scores("identical_features/words.tsv", "test.txt", features="clean.tsv", **BY_FEATURES)
    assert "same features" not in scores.said


def test_log_frequencies_are_never_negative(scores):
    options = {"kind": "ngram", "order": 2, "smoothing": "none", "log_weight": True} | FREQUENCY
    logs = scores("log_frequency/low_counts.tsv", ["p o", "t o"], **options)
    assert math.exp(logs[0] - logs[1]) == pytest.approx(0.4556 / 0.3037, abs=1e-3)


def test_words_that_look_like_missing_values_come_back_as_they_were(scores):
    assert all(scores("nan_null_words/comma.csv"))
    assert [row["word"] for row in scores.rows] == [
        "nan",
        "null",
        "NA",
        "true",
        "None",
        "inf",
        "FALSE",
    ]


def test_an_unseen_segment_is_named_and_never_dropped(scores):
    file = "unseen_segment/train.tsv"
    assert scores(file, "test.txt", order=2, smoothing="none") == [
        pytest.approx(math.log(1 / 54)),
        None,
        None,
    ]
    assert all(scores(file, "test.txt", order=2, smoothing="add-one"))
    assert ['"z"' in (row["note"] or "") for row in scores.rows] == [False, True, False]
    assert scores(file, "test.txt", kind="neighbors")[1] == 1

import re

import phonotax


def test_search_finds_what_a_regular_expression_over_the_dictionary_finds():
    table = phonotax.read_lexicon("english-latinate").table
    expected = [row for row in table.rows() if re.search(r"\b[PK] SH\b", row[1])]
    matches = phonotax.search("{p,k} ʃ", "english-latinate")
    assert matches.words.rows() == expected
    latinate = matches.summary.row(0, named=True)
    assert latinate["matching"] == sum(row[2] == "Latinate" for row in expected)
    assert latinate["share"] == latinate["matching"] / (table["label"] == "Latinate").sum()


def test_the_command_writes_the_matching_rows_or_their_counts(command, write):
    words = write("words.csv", "form,pos,n\nsh a sh,noun,1\nt a,noun,2\na sh,verb,3\n")
    assert (
        command("search", "sh", "--lexicon", words).out
        == "form\tpos\tn\nsh a sh\tnoun\t1\na sh\tverb\t3\n"
    )
    rows = command("search", "sh", "--lexicon", words, "--by", "pos", "--summary").rows
    assert [tuple(row.values()) for row in rows[:2]] == [
        ("noun", "2", "1", "0.5", "2"),
        ("verb", "1", "1", "1.0", "1"),
    ]
    assert '"sh" in "sh a sh" is not in' in command("search", "[-voice]", "--lexicon", words).err


def test_a_long_pattern_is_not_taken_for_a_file(command, write):
    pattern = f"({' | '.join(['s t'] * 80)})"
    words = write("w.txt", "sta\npa\n")
    assert "Wrote 1 row" in command("search", pattern, "--lexicon", words, "-o", "found.tsv").err

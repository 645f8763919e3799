import pytest

from phonotax.formats.constraints import read_constraints
from phonotax.formats.lexicons import read_lexicon


def violators(lexicon):
    """The forms that violate each bias."""
    return {
        bias.name: set(lexicon.forms.filter(bias.counts(lexicon) > 0))
        for bias in read_constraints("markedness", lexicon.inventory)
    }


@pytest.mark.parametrize("chart", [None, "english_lexicon/features.tsv"])
@pytest.mark.parametrize(
    ("bias", "labels", "differences"),
    [
        ("C2 sonority (nasal)", "Pn PN", []),
        ("C2 sonority (obstruent)", "PT PS ts TS", []),
        ("OCP labial", "Pw", []),
        # The source gives tl and θl one label, but the handout's constraint is on tl and dl.
        ("OCP coronal", "Dl Tl", ["TH L OY V"]),
        ("Final nasal and voiced stop", "mb Ng", []),
        ("Esh and stop", "St", []),
        # This word is sNVN too, and is labelled for its rhyme.
        ("sNVN", "sNVN", ["S M IY N TH"]),
        ("stw", "stw", []),
    ],
)
def test_biases_pick_out_the_words_that_albright_labels(data, chart, bias, labels, differences):
    words = read_lexicon(data / "en_albright2007/ratings.tsv", features=chart and data / chart)
    labelled = set(words.forms.filter(words.table["violation"].is_in(labels.split())))
    assert labelled
    assert violators(words)[bias] ^ labelled == set(differences)


def test_c2_sonority_has_albrights_stars():
    words = read_lexicon(["k w a", "k r a", "k n a", "k t a", "k a", "s t a", "a k t a"])
    levels = read_constraints("markedness", words.inventory)[:4]
    assert list(sum(c.weight * c.counts(words) for c in levels)) == [1, 2, 5, 5, 0, 0, 0]


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("hw2008_english_onsets", ["K Y", "K R", "K N", "K T"]),  # no vowels; r is a vocoid
        ("hw2008_wargamay", ["g y", "g R", "g n", "g j"]),  # no [continuant], no [nasal]
        ("quechua_words", ["k j", "k ʎ", "k ɲ", "k s"]),  # no [consonantal], no [approximant]
        ("pl_jarosz_rysling2017", ["k w", "k r", "k ni", "k sz"]),
    ],
)
def test_sonority_levels_carry_to_other_charts(data, language, forms):
    found = violators(read_lexicon(forms, features=data / language / "features.tsv"))
    assert list(found.values())[:4] == [{form} for form in forms]


def test_a_chart_without_manner_features_violates_nothing(write):
    chart = write("chart.tsv", "segment\tsyllabic\tvoice\np\t-\t-\nn\t-\t+\na\t+\t+\n")
    assert not any(violators(read_lexicon(["p n a", "n p a"], features=chart)).values())

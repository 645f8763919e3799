import pytest

from phonotax.formats.constraints import read_constraints
from phonotax.formats.lexicons import read_lexicon
from phonotax.phonology.syllables import sonority_levels


def violators(lexicon):
    """The forms that violate each bias."""
    return {
        bias.name: set(lexicon.forms.filter(bias.counts(lexicon) > 0))
        for bias in read_constraints("markedness", lexicon.inventory)
    }


@pytest.mark.parametrize("language", ["hw2008_english_onsets", "hw2008_wargamay", "quechua_words"])
def test_the_sonority_scale_agrees_with_the_biases(data, language):
    folder = data / language
    inventory = read_lexicon(folder / "lexicon.tsv", features=folder / "features.tsv").inventory
    glides, liquids, nasals = (
        c.pattern.window[-1, :-1] for c in read_constraints("markedness", inventory)[:3]
    )
    assert sonority_levels(inventory).tolist() == (3 * glides + 2 * liquids + nasals).tolist()


def test_a_chart_without_manner_features_violates_nothing(write):
    chart = write("chart.tsv", "segment\tsyllabic\tvoice\np\t-\t-\nn\t-\t+\na\t+\t+\n")
    assert not any(violators(read_lexicon(["p n a", "n p a"], features=chart)).values())

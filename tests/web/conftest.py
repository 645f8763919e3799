import pytest

from benchmarks.page_client import serving

# Model-written: nasals agree in place with a following stop, and every word ends in a vowel.
SYLLABLES = ["pa", "ti", "ku", "ʃa", "mi", "nu"]
ENDINGS = ["mpa", "nti", "ŋku", "ta", "pi", "ʃu"]


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    """Where the server runs."""
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="package")
def served(folder):
    with serving(folder) as page:
        yield page


@pytest.fixture
def homorganic(write):
    words = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in ENDINGS]
    return write("homorganic.tsv", "\n".join(["form", *words]))


@pytest.fixture
def endless():
    """A comparison that takes minutes, and soon has progress to show."""
    return {"lexicon": "english-latinate", "method": "absolute", "folds": 100}

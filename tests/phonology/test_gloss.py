import numpy as np
import pytest

import phonotax
from phonotax.phonology.patterns.gloss import gloss, prohibition, shown

WORDS = phonotax.read_lexicon(
    ["p a t a k i", "b u d e ɡ o", "s i ʃ a z u ʒ a", "m a n e ŋ", "l a r a j a w a", "f y v ø"]
)


@pytest.fixture(scope="module")
def english():
    return phonotax.read_lexicon("english")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("[-sonorant,+voice] #", "no voiced obstruent at the end of a word"),
        ("{b,d,ɡ,v,z,ʒ} #", "no voiced obstruent at the end of a word"),
        ("# ŋ", "no /ŋ/ at the start of a word"),
        ("C C", "no two consonants in a row"),
        ("C .", "no consonant at the end of a syllable"),
        ("[+nasal] {p,t,k}", "no nasal before a voiceless stop"),
        ("V [+nasal] V", "no nasal between two vowels"),
        ("V [+nasal] C", "no nasal between a vowel and a consonant"),
        ("V [+nasal] [+nasal]", "no vowel before two nasals"),
        ("C C [+nasal]", "no nasal after two consonants"),
        ("{^V,s} #", "no consonant other than /s/ at the end of a word"),
        ("[] ŋ", "no /ŋ/ anywhere but at the start of a word"),
        ("[] [+nasal] k", "no nasal before /k/, except at the start of a word"),
        ("on C: [+nasal]", "no nasal"),
        ("[] ŋ []", "no /ŋ/, except at the start or end of a word"),
        ("[] [] ŋ k #", "no /ŋ/ before /k/ at the end of a word, after two or more segments"),
        ("C₁ C₁", "no two identical consonants in a row"),
        ("[+nasal]₁ [+nasal]₋₁", "no two different nasals in a row"),
        ("on V: # [+round]", "no rounded vowel in the first syllable of a word"),
        ("on V: # #", "no word without a vowel"),
        (
            "on V: [αround] [-αround]",
            "no two vowels that disagree in rounding in successive syllables",
        ),
        (
            "on [+strident]: [αanterior] [-αanterior]",
            "no two sibilants in a row that disagree in anteriority, whatever else comes between",
        ),
        ("syllables < 2", "no word of fewer than 2 syllables"),
        ("V C* #", "no vowel, then any number of consonants at the end of a word"),
    ],
)
def test_a_ban_in_plain_english(pattern, expected):
    assert prohibition(phonotax.Pattern.parse(pattern, WORDS.inventory)) == expected


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("# NG", "# ŋ"), ("AH #", "{ʌ,ə} #"), ("IY0 IH1", "ĭ ˈɪ"), ("{AH0,ER0} R", "{ə,ɚ} ɹ")],
)
def test_english_is_shown_in_ipa_that_reads_back(english, pattern, expected):
    stated = phonotax.Pattern.parse(pattern, english.inventory)
    assert shown(stated) == expected
    again = phonotax.Pattern.parse(expected, english.inventory)
    assert np.array_equal(again.window, stated.window)


def test_a_gloss_has_english_in_ipa(english):
    assert gloss(phonotax.Pattern.parse("TH #", english.inventory)) == "/θ/ at the end of a word"


def test_an_offglide_is_no_consonant():
    words = phonotax.read_lexicon(["k a i̯", "k a u̯ l a", "k a l"])
    counts = [phonotax.Pattern.parse(p, words.inventory).counts(words) for p in ("C #", "C C")]
    assert [each.tolist() for each in counts] == [[0, 0, 1], [0, 0, 0]]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("[-nasal] #", "no non-nasal segment at the end of a word"),
        ("[-syllabic,+high] #", "no high consonant at the end of a word"),
        ("[+spread_glottis] #", "no glottal at the end of a word"),
    ],
)
def test_features_become_words_and_h_is_not_called_aspirated(text, meaning):
    consonants = [*"ptkbdɡszɕʑhɦmnŋlrjw", *(f"{plain}ʲ" for plain in "ptkbdɡm")]
    inventory = phonotax.read_lexicon(
        [f"{c} {v}" for c in consonants for v in "aeiouãẽĩõũ"]
    ).inventory
    assert prohibition(phonotax.Pattern.parse(text, inventory)) == meaning

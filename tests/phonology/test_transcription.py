import unicodedata
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import phonotax
from phonotax.phonology import numbering
from phonotax.phonology.transcription import transcribe, transcribe_for


def forms(words, **reading):
    return phonotax.read_lexicon(words, **reading).forms.to_list()


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("t͡ʃʰaːŋ", "t͡ʃʰ aː ŋ"),
        ("ʤʌmp", "ʤ ʌ m p"),
        ("kʷʼaⁿda", "kʷʼ a ⁿd a"),
        ("ˌpa.luˈma", "p ˌa l u m ˈa"),
        ("'palu", "p ˈa l u"),
        ("k'ata", "k' a t a"),
        ("ˈp a l u", "p ˈa l u"),
        ("ˈ p a . l u", "p ˈa l u"),
        ("man˥˩tsa³³", "m a˥˩ n t s a³³"),
        ("/blɪk/", "b l ɪ k"),
        ("[ b l ɪ k ]", "b l ɪ k"),
        ("*bnɪk", "b n ɪ k"),
        ("#kæt-s#", "k æ t s"),
        ("p\u200ba\ufefft", "p a t"),
        ("aɪs kɹiːm", "a ɪ s k ɹ iː m"),
        ("k ɑ ˞ t a ᵐ b a", "k ɑ˞ t a ᵐb a"),
        ("ma˧˩̤ŋa˦ˀ˥", "m a̤˧˩ ŋ aˀ˦˥"),
        ("pʰou˥ m˨˩ sa˧", "pʰ o u˥ m˨˩ s a˧"),
        ("²'anːsa", "ˈa² nː s a"),
        ("mɪtɾᵊtⁿ", "m ɪ t ɾᵊ tⁿ"),
        ("||am|a", "ǁ a m ǀ a"),
        ("* k a", "k a"),
        ("b l ih1 k", "B L IH1 K"),
        (unicodedata.normalize("NFD", "çãt"), "ç ã t"),
    ],
)
def test_a_transcription_as_people_write_it(typed, read):
    assert forms([typed]) == [read]


def test_look_alikes_are_one_segment_spelled_as_most_words_spell_it():
    assert forms(["g a: k'", "ɡ aː kʼ", "ɡ aː k’", "ɡ a kʼ"]) == ["ɡ aː kʼ"] * 3 + ["ɡ a kʼ"]


def test_a_spaced_list_keeps_a_lone_affricate_and_splits_a_stray_unspaced_word():
    assert forms(["t a p", "p a tʃ", "a t", "tʃ", "pat"])[3:] == ["tʃ", "p a t"]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (["a pa", "pata", "ka ti", "misa"], ["a p a", "p a t a", "k a t i", "m i s a"]),
        (["² a b ɛ", "k a ² l i n a"], ["a² b ɛ", "k a l i² n a"]),
        (["ja.wa", "a.i"], ["j a w a", "a i"]),
        (["kʷʰ a⁵⁵", "kʰʷ a˥˥", "kʷʰ a˥˥"], ["kʷʰ a˥˥"] * 3),
        (["'ata", "bɛk'ɔma"] * 10, ["ˈa t a", "b ɛ k ˈɔ m a"] * 10),
        (["Ka", "Ma", "Ta", *["pa"] * 4], ["k a", "m a", "t a", *["p a"] * 4]),
    ],
)
def test_a_convention_that_only_the_whole_list_shows(typed, read):
    assert forms(typed) == read


def test_sampa_marks_are_segments_where_the_chart_has_them():
    chart = {"segment": ["{", "?", "t", "2", "@"], "syllabic": list("+--++"), "low": list("+----")}
    assert forms(["t{?", "t2t@"], features=chart) == ["t { ?", "t 2 t @"]


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("ˈ", "no segments"),
        ("", "no segments"),
        ("paˈt", "no vowel follows"),
        ("\u0361sa", "U\\+0361"),
        ("fɑː(r)", "variant"),
        ("ta|ra", "could be a click"),
        ("pa" * 150, "more than 200"),
    ],
)
def test_what_is_not_one_transcription_is_refused_with_its_place(typed, why):
    with pytest.raises(phonotax.PhonotaxError, match=f"word 2: .*{why}"):
        forms(["pa", typed])


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("tʃɝtʃ", "CH ER1 CH"),
        ("ˈbɪgə", "B IH1 G AH0"),
        ("əˈbaʊt", "AH0 B AW1 T"),
        ("ˈbʌtn̩", "B AH1 T AH0 N"),
        ("ɹiːd", "R IY1 D"),
        ("B L IH K", "B L IH1 K"),
        ("bənænə", "B AH0 N AE1 N AH0"),
        ("fine", "F AY1 N"),
        ("Pit", "P IH1 T"),
    ],
)
def test_an_english_model_takes_ipa_arpabet_and_spelling(typed, read):
    assert phonotax.score([typed], "hayes2014")["read_as"].item() == read


TEXTS = st.lists(
    st.text("patiʃkAH01ˈˌ.ː\u0361\u0303˥ '/[]-#*ʰ\n", max_size=8) | st.text(max_size=8),
    min_size=1,
    max_size=5,
)


@given(TEXTS)
def test_any_text_is_read_or_given_a_fault(texts):
    english = phonotax.load("hayes2014").inventory
    for read in (transcribe(texts), transcribe_for(texts, english)):
        assert [row for row, size in enumerate(read.lexicon.lengths) if not size] == list(
            read.faults
        )
        assert all(
            symbol and symbol.split() == [symbol] for symbol in read.lexicon.inventory.segments
        )


@given(TEXTS)
def test_the_order_of_rows_changes_no_reading(texts):
    assert (
        transcribe(texts).lexicon.forms.to_list()
        == transcribe(texts[::-1]).lexicon.forms.to_list()[::-1]
    )


def test_xsampa_and_disc_become_ipa():
    assert forms(['"t_S_h{r\\.d`@:'], notation="xsampa") == ["t͡ʃʰ ˈæ ɹ ɖ əː"]
    assert forms(["pe_ot_d", "r_ra_Xt_s"], notation="xsampa") == ["p e̞ t̪", "r̝ ă t͡s"]
    assert [forms([word], notation="xsampa") for word in ("t 'a: l", "t'a")] == [
        ["t ˈaː l"],
        ["tʲ a"],
    ]
    scores = phonotax.score(["'J1n-_@z"], "hayes2014", notation="disc")
    assert scores["read_as"][0] == "CH EY1 N JH AH0 Z"


PIECES = [
    "p",
    "a",
    "t",
    "ʃ",
    "tʃ",
    "ʧ",
    "ˈa",
    "ɪ",
    "aɪ",
    "ə",
    "ˈ",
    ".",
    "ː",
    "'",
    "IH",
    "IH1",
    "ih",
    "y",
    "B",
    " ",
    " ",
    " ",
    "-",
    "˥",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map("".join), min_size=1, max_size=8))
def test_words_numbered_together_read_as_they_do_one_by_one(texts):
    spaced = [" ".join(text) for text in texts] + texts
    inventories = [phonotax.load(name).inventory for name in ("hayes2014", "english")]
    inventories.append(transcribe(["p a ʧ", "t ˈa ʃ aɪ"]).lexicon.inventory)

    def readings(few_words):
        with mock.patch.object(numbering, "_FEW_WORDS", few_words):
            reads = [transcribe(spaced), *(transcribe_for(spaced, each) for each in inventories)]
        return [
            (r.lexicon.forms.to_list(), r.lexicon.inventory.segments, r.faults, r.notes)
            for r in reads
        ]

    assert readings(0) == readings(1_000)


def english(words, **reading):
    scores = phonotax.score(words, **reading)
    return scores["read_as"].to_list(), scores["note"].to_list()


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("ˈbʌtər", "B AH T ER"),
        ("əˈraʊnd", "ER AW N D"),
        ("/bed/", "B EH D"),
        ("nɪə", "N IH R"),
        ("ˈheəri", "HH EH R IY"),
        ("ˈmiːdɪə", "M IY D IY AH"),
        ("ˈlaɪən", "L AY AH N"),
        ("ˈhæpɪ", "HH AE P IY"),
        ("əˈweɪ", "AH W EY"),
        ("AX B AH T EN", "AH B AH T AH N"),
        ("WINDOW", "W IH N D OW"),
    ],
)
def test_dictionary_ipa_is_read_as_the_same_word_in_arpabet(typed, read):
    assert english([typed])[0] == [read]


def test_real_fillers_among_ipa_are_spellings_and_no_reading_of_plain_letters_is_silent():
    read, notes = english({"item": ["blɪk", "table", "blig"]})
    assert read == ["B L IH K", "T EY B AH L", "B L IH G"]
    assert [bool(note) for note in notes] == [False, True, True]
    assert "read as sounds" in english({"form": ["blig"]})[1][0]


def test_an_affricate_needs_no_tie_unless_the_language_has_the_cluster_too():
    inventory = phonotax.read_lexicon(["t͡ʃat", "pat͡s", "pats", "ʃa"]).inventory
    assert transcribe_for(["tʃats"], inventory).lexicon.forms[0] == "t͡ʃ a t s"


def test_a_list_of_symbols_keeps_them_whole_and_leaves_the_rest_to_the_ipa():
    lexicon = phonotax.read_lexicon(["andʒai", "anda"], features=["n", "nd", "dʒ", "ai"])
    lexicon.require_features()
    assert lexicon.forms.to_list() == ["a n dʒ ai", "a nd a"]


def test_accents_are_tones_unless_the_chart_makes_them_vowels():
    words = ["bátà", "bata", "bi"]
    assert len(phonotax.search("b a t", words)) == 2
    assert len(phonotax.search("[+high_tone] t [+low_tone]", words)) == 1
    assert forms(words, ignore="tone")[0] == "b a t a"
    chart = {"segment": list("btaái"), "syllabic": list("--+++"), "long": list("00-+-")}
    assert phonotax.search("b a t", words, features=chart).found.forms.to_list() == ["b a t a"]
    assert len(phonotax.search("[+low_tone,-long]", words, features=chart)) == 1


def test_americanist_letters_and_preaspiration():
    assert len(phonotax.search("[+strident,-anterior] a", ["ča", "ša", "sa", "ǰa"])) == 3
    assert forms(["ʰpa", "taʰka", "tʰa"]) == ["ʰp a", "t a ʰk a", "tʰ a"]


@pytest.mark.parametrize(
    ("words", "doubt"),
    [
        (["ta'a", "mana"], "apostrophe was read as stress in 1 word"),
        (["pata1", "tapa", "kata"], "number was read as tone"),
        (
            ["pata", "tapa", "kata", "paka", "tama nui"],
            'spaces were closed up in 1 word, as in "tama nui"',
        ),
        (["dʒata", "badʒ", "da"], "dʒ were read as two segments"),
        (["māta"], "accents of ā were read as tones"),
    ],
)
def test_a_doubtful_convention_gets_a_remark(words, doubt):
    with pytest.warns(phonotax.PhonotaxWarning, match=doubt):
        phonotax.read_lexicon(words)


@pytest.mark.parametrize(
    ("training", "typed", "read"),
    [
        (
            ["AX B AW T", "B AH DX AXR"],
            ["əbaʊt", "about", "bʌɾɚ"],
            ["AX B AW T", "AX B AW T", "B AH DX AXR"],
        ),
        (["ay1", "b ay1", "b iy1"], ["ay1", "b ay1"], ["AY1", "B AY1"]),
        (["a ˀm a", "m a ' a"], ["aˀma", "ma'a"], ["a ˀm a", "m a ' a"]),
    ],
)
def test_a_word_is_read_for_scoring_as_it_was_for_training(training, typed, read):
    assert phonotax.learn(training, "ngram").score(typed)["read_as"].to_list() == read

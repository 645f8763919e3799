"""ARPAbet, and how English written in IPA maps onto it."""

from collections.abc import Sequence
from functools import lru_cache

from phonotax.phonology.symbols import BOUNDARY_MARKS, PRIMARY, SECONDARY, composed, key, prosody


def _pairs(text: str) -> dict[str, str]:
    return {pair.split("=")[0]: pair.split("=")[1] for pair in text.split()}


_VOWELS = _pairs("AA=ɑ AE=æ AH=ʌ AO=ɔ AW=aʊ AY=aɪ EH=ɛ ER=ɝ EY=eɪ IH=ɪ IY=i OW=oʊ OY=ɔɪ UH=ʊ UW=u")
_CONSONANTS = _pairs(
    "B=b CH=tʃ D=d DH=ð F=f G=ɡ HH=h JH=dʒ K=k L=l M=m N=n NG=ŋ P=p R=ɹ S=s SH=ʃ T=t TH=θ V=v"
    " W=w Y=j Z=z ZH=ʒ"
)
# Symbols that other ARPAbet dictionaries add to the 39 of CMUdict.
_EXTENSIONS = _pairs("AX=ə AXR=ɚ IX=ɨ UX=ʉ DX=ɾ EL=l̩ EM=m̩ EN=n̩ WH=ʍ")
ARPABET = _VOWELS | _CONSONANTS | _EXTENSIONS
REDUCED = {"AH0": "ə", "ER0": "ɚ"}
UNSTRESSED = "\N{COMBINING BREVE}"

# Other ways that dictionaries and papers write the same English sounds; + joins two segments.
FROM_IPA = {ipa: name for name, ipa in (_VOWELS | _CONSONANTS).items()} | {
    key(ipa): name
    for ipa, name in _pairs(
        "ə=AH0 ɚ=ER0 ə˞=ER0 ɐ=AH ɜ=ER ɜ˞=ER ɜɹ=ER ɜr=ER ɜːɹ=ER ɜːr=ER ɹ̩=ER r̩=ER a=AA ɒ=AA e=EY o=OW"
        " əʊ=OW ei=EY ou=OW ai=AY au=AW ɑɪ=AY ɑʊ=AW oɪ=OY ɔi=OY ᵻ=IH0 r=R ɫ=L ʍ=W pʰ=P tʰ=T kʰ=K"
        " ɨ=IH0 ʉ=UW l̩=AH0+L m̩=AH0+M n̩=AH0+N"
    ).items()
}
FROM_IPA |= {ipa + "ː": name for ipa, name in FROM_IPA.items() if name in _VOWELS}


def is_arpabet(symbol: str) -> bool:
    bare, _, tone = prosody(symbol)
    return bare in ARPABET and not tone


def ipa_symbol(symbol: str) -> str:
    """One ARPAbet symbol in IPA. A vowel with no digit gets no mark; any other symbol is kept."""
    bare, stress, _ = prosody(symbol)
    if symbol in REDUCED or not is_arpabet(symbol):
        return REDUCED.get(symbol, symbol)
    mark = {1: PRIMARY, 2: SECONDARY}.get(stress or 0, "")
    return composed(mark + ARPABET[bare] + UNSTRESSED * (stress == 0))


def ipa_symbols(symbols: Sequence[str], *, stressed: bool) -> list[str]:
    """A class in IPA. Where stress is marked, AH is two sounds: ʌ if it is stressed, and else ə."""
    if stressed and {"AH1", "AH2"} <= set(symbols):
        symbols = ["ʌ" if symbol == "AH1" else symbol for symbol in symbols if symbol != "AH2"]
    return [e for s in symbols for e in ("ʌə" if stressed and s == "AH" else [ipa_symbol(s)])]


def in_capitals(tokens: Sequence[str]) -> Sequence[str]:
    """ARPAbet typed in small letters, as ARPAbet. Anything else is left as it is."""
    capitals = [token.upper() for token in tokens]
    telling = any(prosody(each).bare in _VOWELS for each in capitals)
    sounds = (each for each in capitals if each not in BOUNDARY_MARKS)
    return capitals if telling and all(map(is_arpabet, sounds)) else tokens


def to_arpabet(tokens: Sequence[str], segments: tuple[str, ...]) -> list[str]:
    """English in the ARPAbet of a model with these segments. Sounds that it lacks stay in IPA."""
    lacked, own = _extensions(segments)
    converted = []
    for token in in_capitals([lacked.get(prosody(t).bare) or own.get(t, t) for t in tokens]):
        bare, stress, _ = prosody(token)
        for name in FROM_IPA[key(bare)].split("+") if key(bare) in FROM_IPA else [bare]:
            stressed = stress is not None and name[0] in "AEIOU" and is_arpabet(name)
            converted.append(f"{prosody(name).bare}{stress}" if stressed else name)
    return [own.get(token, token) for token in converted]


@lru_cache(maxsize=16)
def _extensions(segments: tuple[str, ...]) -> tuple[dict[str, str], dict[str, str]]:
    """AX and its kin: the IPA of those that a model lacks, and what stands for those it has."""
    present = {prosody(symbol).bare for symbol in segments}
    lacked = {name: ipa for name, ipa in _EXTENSIONS.items() if name not in present}
    others = {ipa: name for name, ipa in _EXTENSIONS.items()} | {"AH0": "AX", "ER0": "AXR"}
    return lacked, {a: b for a, b in others.items() if b in segments and a not in segments}


def is_stressed(tokens: Sequence[str]) -> bool:
    """Whether a transcription says where its stress falls. A schwa alone does not."""
    vowels = [prosody(token) for token in tokens if prosody(token).bare in _VOWELS]
    return any(v.stress for v in vowels) or all(v.stress is not None for v in vowels)


def with_stress(tokens: Sequence[str]) -> list[str]:
    """Every vowel with a stress digit.

    A word with no stress mark is stressed as a noun would be: on the last syllable but one if that
    is heavy, else on the one before, passing over schwas.
    """
    vowels = [i for i, token in enumerate(tokens) if prosody(token).bare in _VOWELS]
    unmarked = [i for i in vowels if tokens[i] in _VOWELS]
    main = None
    if not is_stressed(tokens):
        aim = vowels[-2:][0]
        if len(vowels) > 2 and tokens[aim] in ("AE", "AH", "EH", "IH", "UH", "AH0", "ER0", "IY"):
            aim = aim if vowels[-1] - aim > 2 else vowels[-3]
        main = max((i for i in unmarked if i <= aim), default=unmarked[0])
    return [f"{t}{int(i == main)}" if i in unmarked else t for i, t in enumerate(tokens)]

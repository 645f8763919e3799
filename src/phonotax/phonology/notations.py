"""ASCII notations, rewritten in the IPA."""

import polars as pl

from phonotax.errors import PhonotaxError, quoted, suggestion

# Pairs of a symbol and its IPA. Letters that stand for themselves are left out.
_NOTATIONS = {
    # Wells (1995), "Computer-coding the IPA". Underscore and a letter is a diacritic; alone, a tie.
    "xsampa": r"""
        A ɑ  B β  C ç  D ð  E ɛ  F ɱ  G ɣ  H ɥ  I ɪ  J ɲ  K ɬ  L ʎ  M ɯ  N ŋ  O ɔ  P ʋ  Q ɒ
        R ʁ  S ʃ  T θ  U ʊ  V ʌ  W ʍ  X χ  Y ʏ  Z ʒ  @ ə  { æ  } ʉ  1 ɨ  2 ø  3 ɜ  4 ɾ  5 ɫ
        6 ɐ  7 ɤ  8 ɵ  9 œ  & ɶ  ? ʔ  " ˈ  % ˌ  : ː  :\ ˑ  ' ʲ  ~ ̃  = ̩  ` ˞  _ ͡  @` ɚ  3` ɝ
        @\ ɘ  3\ ɞ  ?\ ʕ  I\ ᵻ  U\ ᵿ  B\ ʙ  G\ ɢ  H\ ʜ  J\ ɟ  K\ ɮ  L\ ʟ  M\ ɰ  N\ ɴ  O\ ʘ
        R\ ʀ  X\ ħ  h\ ɦ  j\ ʝ  l\ ɺ  p\ ɸ  r\ ɹ  s\ ɕ  v\ ʋ  x\ ɧ  z\ ʑ  r\` ɻ  d` ɖ  l` ɭ
        n` ɳ  r` ɽ  s` ʂ  t` ʈ  z` ʐ  |\ ǀ  |\|\ ǁ  !\ ǃ  =\ ǂ  b_< ɓ  d_< ɗ  g_< ɠ  J\_< ʄ
        G\_< ʛ  _h ʰ  _w ʷ  _j ʲ  _G ˠ  _?\ ˤ  _> ʼ  _0 ̥  _v ̬  _t ̤  _k ̰  _d ̪  _~ ̃  _= ̩
        _^ ̯  _} ̚  _H ́  _L ̀  _M ̄  _R ̌  _F ̂  _T ̋  _B ̏  _/ ̌  _\ ̂  _H_T ᷄  _B_L ᷅  _R_F ᷈
        _" ̈  _+ ̟  _- ̠  _A ̘  _q ̙  _a ̺  _m ̻  _N ̼  _c ̜  _O ̹  _e ̴  _o ̞  _r ̝  _X ̆  _x ̽
        _l ˡ  _n ⁿ  p_< ƥ  t_< ƭ  c_< ƈ  k_< ƙ  q_< ʠ  d`_< ᶑ  <\ ʢ  >\ ʡ  ! ꜜ  ^ ꜛ  <R> ↗
        <F> ↘  -\ ‿  | ‖  _j\ ͡ʝ  _r\ ͡ɹ  _R\ ͡ʀ  _X\ ͡ħ
        """,
    # The English part of CELEX's one-character notation (Burnage 1990).
    "disc": r"""
        N ŋ  T θ  D ð  S ʃ  Z ʒ  J t͡ʃ  _ d͡ʒ  C ŋ̩  F m̩  H n̩  P l̩  R r  I ɪ  E ɛ  { æ  V ʌ
        Q ɒ  U ʊ  @ ə  i iː  # ɑː  $ ɔː  u uː  3 ɜː  1 e͡ɪ  2 a͡ɪ  4 ɔ͡ɪ  5 ə͡ʊ  6 a͡ʊ  7 ɪ͡ə
        8 ɛ͡ə  9 ʊ͡ə  c æ̃  q ɑ̃ː  0 æ̃ː  ~ ɒ̃ː  ' ˈ  " ˌ  - .
        """,
    # The French database Lexique, version 3.
    "lexique": """
        O ɔ  E ɛ  ° ə  3 ə  2 ø  9 œ  5 ɛ̃  1 œ̃  @ ɑ̃  § ɔ̃  8 ɥ  S ʃ  Z ʒ  N ɲ  G ŋ  R ʁ
        """,
}


def to_ipa(texts: pl.Series, notation: str | None) -> pl.Series:
    """IPA and ARPAbet need no `notation`, and nor does anything that has its own chart."""
    if notation is None:
        return texts
    name = notation.casefold().replace("-", "")
    if name not in _NOTATIONS:
        advice = suggestion(notation, _NOTATIONS)
        raise PhonotaxError(f"There is no notation {quoted(notation)}. {advice}")
    # Palatalisation needs a consonant before it, so there the apostrophe is another SAMPA's stress.
    if name == "xsampa" and texts.str.contains(r"(^|[\s./\[:@{}aeiouyAEIOUY])'").any():
        unmarked = not texts.str.contains('"', literal=True).any()
        texts = texts.str.replace_all("()'" if unmarked else r"(^|[\s./\[])'", '${1}"')
    items = _NOTATIONS[name].split()
    pairs = sorted(zip(items[::2], items[1::2], strict=True), key=lambda pair: -len(pair[0]))
    return texts.str.replace_many(dict(pairs), leftmost=True)

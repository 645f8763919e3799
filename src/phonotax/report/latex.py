"""Any text, IPA included, as LaTeX that prints it and runs none of it."""

import unicodedata

from phonotax.errors import listing, remark
from phonotax.phonology.symbols import LIGATURES, TIES


def _commands(characters: str, names: str, form: str = "\\{}{{}}") -> dict[str, str]:
    pairs = zip(characters.replace(" ", ""), names.split(), strict=True)
    return {character: form.format(name) for character, name in pairs}


# In these, the default font has another glyph at the character's code, or would join two into one.
_ASCII = {
    **{c: f"\\{c}" for c in "#%&"},
    **{c: f"{{\\ttfamily\\char{ord(c)}}}" for c in '"$\\^_`{}~'},
    **{c: f"${{{c}}}$" for c in "<>|"},
    **{c: f"{c}{{}}" for c in "-'"},
    **{c: f"{{{c}}}" for c in "[]"},
}
_LATIN = _commands(
    "æÆøØœŒßıłŁ–—‘’“”…†‡§",
    "ae AE o O oe OE ss i l L textendash textemdash textquoteleft "
    "textquoteright textquotedblleft textquotedblright ldots dag ddag S",
)
_MATHEMATICS = _commands(
    "αγδεζηικλμνξπρστυφψω ΓΔΘΛΠΣΦΨΩ ∅→←↔≫≥≤±×·∞¬∧∨⟨⟩⊙′↑≪≈",
    "alpha gamma delta varepsilon zeta eta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "varphi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega emptyset rightarrow "
    "leftarrow leftrightarrow gg geq leq pm times cdot infty neg wedge vee langle rangle odot "
    "prime uparrow ll approx",
    "$\\{}$",
) | {"−": "$-$", "¼": "1/4", "½": "1/2", "☞": "\\ding{43}", "✗": "\\ding{55}"}
_IPA = (
    _commands(
        "əɨʌɜɥɐɒɤɵɘʉɑβɕðɛɸɣɦɪʝʁʎɱŋɔʔʕɾʃθʊʋɯχʏʒɡː",
        "@ 1 2 3 4 5 6 7 8 9 0 A B C D E F G H I J K L M N O P Q R S T U V W X Y Z g :",
        "\\textipa{{{}}}",
    )
    | _commands(
        "ɹɻɺɽɭɬɮɫɳɲʈɖɟʂʐʑʀʙɢɴʟʜħʍɰ ɓɗʄɠʛʘǀǁǂ ɚɝɞɶʡʢɧþǝ ˈˌˑ˞",
        "turnr turnrrtail turnlonglegr rtailr rtaill beltl lyoghlig ltilde rtailn ltailn rtailt "
        "rtaild bardotlessj rtails rtailz ctz scr scb scg scn scl sch crh turnw turnmrleg "
        "htb htd htbardotlessj htg htscg bullseye pipe doublepipe doublebarpipe "
        "rhookschwa rhookrevepsilon closerevepsilon scoelig barglotstop barrevglotstop htheng "
        "thorn schwa primstress secstress halflength rhoticity",
        "\\text{}{{}}",
    )
    | {"ǃ": "!", "ʼ": "'{}", "ˀ": "\\textsuperscript{\\textipa{P}}"}
)
_TONES = _commands("˥˦˧˨˩", "55 44 33 22 11", "\\tone{{{}}}")
_ACCENTS = _commands(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0331"
    "\u0325\u0329\u032f\u032a\u0330\u0324\u0328\u032c\u033a\u033b\u031d\u031e\u031f\u0320"
    "\u0318\u0319\u0334\u030f",
    "` ' ^ ~ = u . \" r H v d c b "
    "textsubring textsyllabic textsubarch textsubbridge textsubtilde textsubumlaut textpolhook "
    "textsubwedge textinvsubbridge textsubsquare textraising textlowering textsubplus textsubbar "
    "textadvancing textretracting textsuperimposetilde textdoublegrave",
    "\\{}",
)
_ABOVE = 230  # Unicode's combining class
_MACROS = {
    "\\ding": "\\usepackage{pifont}",
    "\\accented": r"""\newcommand{\accented}[2]{\leavevmode{\setbox0\hbox{#2}%
  \ooalign{\hidewidth\raise\dimexpr\ht0-1ex\relax\hbox{#1{}}\hidewidth\cr\copy0\cr}}}""",
    "\\codepoint": r"""\ifdefined\Umathchar \newcommand{\codepoint}[1]{\symbol{"#1}}
\else \newcommand{\codepoint}[1]{\fbox{\tiny U+#1}}\fi""",
}
_SYMBOLS = _ASCII | _LATIN | _MATHEMATICS | _IPA | _TONES | {"\u031a": "\\textcorner{}"}


def latex_text(text: str) -> str:
    """A character that pdfLaTeX has no glyph for becomes `\\codepoint{4E2D}`, with a remark."""
    glyphs: list[str] = []
    tied, unknown = False, []
    for character in unicodedata.normalize("NFD", text):
        if glyphs and character in _ACCENTS:
            glyphs[-1] = _accented(glyphs[-1], character)
        elif glyphs and character in TIES:
            tied = True
        else:
            glyph = _glyph(character)
            if glyph is None:
                unknown.append(character)
                glyph = f"\\codepoint{{{ord(character):04X}}}"
            glyphs.append(f"\\texttoptiebar{{{glyphs.pop()}{glyph}}}" if tied else glyph)
            tied = False
    if unknown:
        remark(
            f"pdfLaTeX will print {listing(unknown)} by code point. For the characters themselves, "
            "use XeLaTeX or LuaLaTeX with a font that has them."
        )
    return "".join(glyphs)


def _accented(base: str, accent: str) -> str:
    """TeX sets an accent above only a single letter of the current font."""
    command = _ACCENTS[accent]
    if unicodedata.combining(accent) != _ABOVE:
        return f"{command}{{{base}}}"
    letter = {"i": "\\i", "j": "\\j"}.get(base, base)
    return f"{command}{{{letter}}}" if len(base) == 1 else f"\\accented{{{command}}}{{{base}}}"


def _glyph(character: str) -> str | None:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character.isspace():
        return "~" if character == "\N{NO-BREAK SPACE}" else " "
    if character.isascii() and character.isprintable():
        return character
    if character in LIGATURES:
        return latex_text(LIGATURES[character])
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if command := {"<super>": "textsuperscript", "<sub>": "textsubscript"}.get(kind):
        return f"\\{command}{{{latex_text(unicodedata.normalize('NFKD', character))}}}"
    return None


def latex_document(body: str, definitions: str) -> str:
    """With what the output of `latex_text` needs. TIPA is loaded only for text that uses it."""
    with_ipa = (*_IPA.values(), *_TONES.values(), *_ACCENTS.values(), "\\textcorner", "\\texttop")
    lines = ["\\documentclass{article}", "\\setlength{\\parindent}{0pt}"]
    if any(command in body for command in with_ipa if command.startswith(("\\text", "\\tone"))):
        lines.append("\\usepackage[safe,tone]{tipa}")
    lines += [definition for name, definition in _MACROS.items() if name in body]
    return "\n".join([*lines, definitions, "\\begin{document}\n", body, "\\end{document}\n"])

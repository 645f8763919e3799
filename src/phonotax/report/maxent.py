"""The view of a maxent grammar."""

from collections.abc import Iterator, Sequence

import polars as pl

from phonotax.arrays import Json
from phonotax.errors import counted
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.models.maxent.rules import BAN, TENDENCY, Rule, rule_table
from phonotax.phonology.english import UNSTRESSED
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns.gloss import shown
from phonotax.phonology.patterns.nouns import noun
from phonotax.phonology.pronouncing import in_ipa
from phonotax.phonology.symbols import decomposed
from phonotax.report.classes import class_key
from phonotax.report.document import (
    Block,
    Document,
    Folded,
    Key,
    Listing,
    Paragraph,
    Plot,
    unbroken,
    without_empty,
)
from phonotax.report.drawings import LearningCurve
from phonotax.report.topics import TOPICS, topic

_SHOWN_EXAMPLES = 4
_STRONGEST, _FEW = 4, 12  # tendencies shown for each tier, unless there are this few in all


def grammar_view(grammar: MaxentGrammar) -> Document:
    """Stated constraints, the bans by topic and the strongest tendencies. The rest are folded."""
    numbers = range(len(grammar.rules))
    stated = [n for n in numbers if not grammar.rules[n].learned]
    bans = [n for n in numbers if n not in stated and grammar.rules[n].role == BAN]
    tendencies = [n for n in numbers if n not in stated and n not in bans]

    def leading() -> list[Listing]:
        topics = {n: topic(grammar.patterns[n]) for n in bans}
        ordered = sorted(bans, key=lambda n: TOPICS.index(topics[n]))
        title = "Stated constraints" if bans or tendencies else "The grammar"
        tables = [(stated, title, ()), (ordered, "Bans", [topics[n] for n in ordered])]
        return [_listing(grammar, *each) for each in tables if each[0]]

    def key(rows: Sequence[int]) -> list[Key]:
        return class_key((grammar.patterns[n] for n in rows), grammar.inventory, grammar.alphabet)

    def blocks() -> Iterator[Block]:
        yield Paragraph(_summary(grammar, len(stated), len(bans), len(tendencies)))
        yield from (Paragraph(caution, caution=True) for caution in grammar.cautions)
        yield from leading()
        strongest = _by_tier(grammar, tendencies, _STRONGEST if len(tendencies) > _FEW else _FEW)
        if strongest:
            title = (
                "Tendencies" if len(strongest) == len(tendencies) else "The strongest tendencies"
            )
            yield _listing(grammar, list(strongest), title, list(strongest.values()))
        if grammar.rules and grammar.training:
            yield Paragraph(_legend(grammar))
        yield from key([*stated, *bans, *strongest])
        if len(strongest) < len(tendencies):
            hint = "a report lists them, and so does the table that a pipe gets."
            title = f"All {len(tendencies):,} tendencies"
            yield Folded(title, every_tendency, hint)
        if len(curve := grammar.training.get("curve", [])) > 1:
            yield _learning_curve(curve, len(bans) + len(tendencies))

    def every_tendency() -> list[Block]:
        rows = _by_tier(grammar, tendencies, len(tendencies))
        return [_listing(grammar, list(rows), "", list(rows.values())), *key(tendencies)]

    def data() -> Json:
        return {name: value for name, value in grammar._saved().items() if name != "words"}

    return Document(
        "A maxent grammar",
        lambda: list(blocks()),
        grammar.constraints.with_columns(pl.col("examples").list.join(", ")),
        data,
    )


def _by_tier(grammar: MaxentGrammar, numbers: Sequence[int], most: int) -> dict[int, str]:
    """The constraints of each tier with the highest gain, each with the name of its tier."""
    tiers: dict[str, list[int]] = {"On the segments": []}
    for number in sorted(numbers, key=lambda n: -(grammar.rules[n].gain or 0)):
        sounds, name = grammar.patterns[number].sounds, "On the segments"
        if sounds and sounds.tier:
            name = f"On the tier of {noun(sounds.tier, grammar.inventory).many.removeprefix('of ')}"
        tiers.setdefault(name, []).append(number)
    return {number: name for name, rows in tiers.items() for number in rows[:most]}


def _summary(grammar: MaxentGrammar, stated: int, bans: int, tendencies: int) -> str:
    training, text = grammar.training, counted(stated, "constraint")
    if bans or tendencies:
        parts = [counted(stated, "stated constraint")] * bool(stated) + [counted(bans, "ban")]
        parts += [f"{tendencies:,} tendenc{'y' if tendencies == 1 else 'ies'}"] * bool(tendencies)
        text = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    if tiers := grammar.tiers:
        text += f", with {counted(len(tiers), 'tier')} ({'; '.join(tiers)})"
    if not training:
        return f"{text}, with given weights."
    given, whole = (
        -training[name] / training["total_weight"]
        for name in ("log_likelihood_given_lengths", "log_likelihood")
    )
    text += f". Its {counted(training['words'], 'distinct word')} cost {given:.2f} nats a word "
    text += f"given their lengths, and {whole:.2f} with the lengths."
    if any(point["held_out"] for point in training["curve"]) and not training.get("interrupted"):
        text += " Held-out words chose how many tendencies it has, and then all words its weights."
    return text


def _legend(grammar: MaxentGrammar) -> str:
    given = grammar.training.get("stated", 0)
    roles = {r.role if r.learned and n >= given else "stated" for n, r in enumerate(grammar.rules)}
    meanings = {
        "stated": "for a stated or refitted constraint, what the others expect without it",
        BAN: "for a ban, what chance would give beside the bans before it",
        TENDENCY: "for a tendency, what the grammar expected before it had that one",
    }
    if grammar.settings.get("selection") == "2008" or "background" not in grammar.settings:
        meanings[BAN] = ""
        meanings[TENDENCY] = "for a learned one, what the grammar expected before it had that one"
        roles = {role if role == "stated" else TENDENCY for role in roles}
    expected = "; ".join(text for role, text in meanings.items() if role in roles)
    text = f"O counts violations in the lexicon. E is, {expected}. "
    if not all(rule.learned for rule in grammar.rules):
        text += "Gain is the log likelihood that a stated constraint adds. "
    text += "The pairs are made up, and only the starred word breaks the constraint."
    if any(rule.stability is not None for rule in grammar.rules):
        text += " Stability is the share of resampled lexicons that gave nearly the same ban."
    shown_patterns = "".join(map(shown, grammar.patterns)) if grammar.inventory.is_arpabet else ""
    return text + " A breve marks an unstressed vowel." * (UNSTRESSED in decomposed(shown_patterns))


def _listing(
    grammar: MaxentGrammar, numbers: Sequence[int], title: str, groups: Sequence[str]
) -> Listing:
    """`#` is a constraint's row in the whole table."""
    rules = [grammar.rules[number] for number in numbers]
    written = _written(grammar, [w for r in rules for w in (r.good, r.bad, *r.examples) if w])
    banned = all(rule.role == BAN for rule in rules)
    breakers = "exceptions" if banned else "words that break it"

    def examples(rule: Rule) -> str | None:
        text = unbroken([written.get(each, each) for each in rule.examples[:_SHOWN_EXAMPLES]])
        return text and text + ", …" * ((rule.words or 0) > _SHOWN_EXAMPLES)

    frame = rule_table(rules).select(
        pl.Series("#", numbers) + 1,
        pl.col("name").replace("", None),
        pl.Series("constraint", [f"*{shown(grammar.patterns[number])}" for number in numbers]),
        pl.col("gloss").alias("meaning"),
        "weight",
        pl.when(~pl.col("learned")).then("gain"),
        pl.col("observed").alias("O"),
        pl.col("expected_before").alias("E"),
        pl.col("observed_over_expected").alias("O/E"),
        pl.Series("stability", [rule.stability for rule in rules], dtype=pl.Float64),
        pl.Series(
            "pair",
            [r.good and r.bad and unbroken([written[r.good], f"*{written[r.bad]}"]) for r in rules],
            dtype=pl.String,
        ),
        pl.Series(breakers, list(map(examples, rules)), dtype=pl.String),
    )
    formats = {
        "weight": ".2f",
        "gain": ",.1f",
        "O": ",.0f",
        "E": ",.0f",
        "O/E": ".2f",
        "stability": ".2f",
    }
    return Listing(without_empty(frame), title, formats, page_only=[breakers], groups=groups)


def _written(grammar: MaxentGrammar, texts: Sequence[str]) -> dict[str, str]:
    """Those that are transcriptions, as a paper prints them: in IPA, closed up, if they can be."""
    inventory = grammar.inventory
    numbers = {symbol: number for number, symbol in enumerate(inventory.segments)}
    forms = [text for text in texts if all(symbol in numbers for symbol in text.split(" "))]
    spoken = inventory.vowels.any() if inventory.is_arpabet else inventory.chart.built_in
    if forms and spoken:
        words = Lexicon.of(inventory, ([numbers[s] for s in form.split(" ")] for form in forms))
        return dict(zip(forms, in_ipa(words), strict=True))
    return {form: form for form in forms}


def _learning_curve(curve: list[Json], chosen: int) -> Plot:
    sets = {"training": "training words", "held_out": "held-out words"}
    losses = {
        label: [point[name] for point in curve]
        for name, label in sets.items()
        if curve[0][name] is not None
    }
    return Plot(
        LearningCurve([point["constraints"] for point in curve], losses, chosen),
        "Minus the log probability of a word given its length, as tendencies were added.",
    )

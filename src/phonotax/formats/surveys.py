"""Wide exports of surveys: a row for each participant, and a column for each item."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from phonotax.errors import PhonotaxError, counted, listing, quoted, remark
from phonotax.formats.grids import Grid
from phonotax.phonology.table import Table, heading_key

# The headings of a column of participants, the surest first.
_PEOPLE = ("participant", "subject", "subj", "ppt", "rater", "respondent", "listener", "worker")
_IDENTIFIERS = ("id", "no", "nr", "num", "number", "code")
_PARTICIPANT_NAMES = (
    *_PEOPLE[:2],
    *(f"{who}{gap}{end}" for who in _PEOPLE for end in _IDENTIFIERS for gap in ("_", "")),
    *_PEOPLE[2:],
    *("responseid", "response_id", "prolific_pid", "participant_private_id", "pid", "run_id"),
)
_ROW_NAMES = (*_PARTICIPANT_NAMES, "id", "timestamp")
_ABOUT_PARTICIPANTS = {
    *_ROW_NAMES,
    *("time", "date", "duration", "age", "sex", "gender", "language", "native"),
    *("list", "group", "condition", "version", "name", "email", "consent", "comments", "score"),
}
# The word in a question: in brackets, slashes or quotes, or after the dash of a matrix question.
_SET_OFF = re.compile(r"\[([^\]]+)\]|(?<!\w)/([^/]+)/(?!\w)|[\"“]([^\"”]+)[\"”]| - (?!.* - )(.+)$")
_TRANSCRIBED = re.compile(r"[^\s\d_?]*[æðøŋœθɐ-ʯːˈ][^\s_?,]*")
_SPACED = re.compile(r"([A-Z]{1,2}[012]? )+[A-Z]{1,2}[012]?|([^\sA-Z\d]{1,3} )+[^\sA-Z\d]{1,3}")
_PLAIN = re.compile(r"[^\sA-Z\d_?.:#]+")
_NUMBERED = re.compile(r"(q|question|item|word|stim)[ _]?\d[\d_.]*", re.IGNORECASE)
_FEWEST_ITEMS = 3


def participant_column(table: Table) -> str | None:
    headings = set(map(heading_key, table.frame.columns))
    return next((table.find(name) for name in _PARTICIPANT_NAMES if name in headings), None)


def read_wide(grid: Grid) -> Table | None:
    """One row for each answer, or None if the grid is not wide.

    It has `participant`, `rating`, and `form`, or `word` if the headings may be spellings.
    """
    names, *below = grid.top(3)
    qualtrics = [heading_key(name) for name in names].count("responseid") and _is_qualtrics(below)
    top = 1 + bool(qualtrics) + any("ImportId" in "".join(row) for row in below)
    body, lines = grid.cells[top:, : len(names)].fill_null(""), grid.lines[top:]
    asked = (below[0] if qualtrics else names)[: len(names)]
    forms = {n: form for n, text in enumerate(asked) if (form := _form(text))}
    if len(forms) < _FEWEST_ITEMS:
        forms = _in_one_frame(asked)
    forms = _on_one_scale({n: form for n, form in forms.items() if (body[:, n] != "").any()}, body)
    numbered = sum(bool(_NUMBERED.fullmatch(name)) for name in names) >= _FEWEST_ITEMS
    if len(forms) < _FEWEST_ITEMS and (qualtrics or numbered):
        raise PhonotaxError(
            f"this is a {'Qualtrics export' if qualtrics else 'wide table'}, with a row for each "
            "participant and a column for each question, but its "
            f"{'second' if qualtrics else 'top'} row does not give the words. Type each item's "
            "transcription there. Or make a table with a row for each answer, and the columns "
            "participant, form and rating.",
            place=grid.name,
        )
    about = {
        name: body[:, n]
        for n, name in enumerate(names)
        if name and n not in forms and heading_key(name) not in ("form", "word", "rating")
    }
    transcribed = any(map(_is_transcribed, forms.values()))
    if len(forms) < _FEWEST_ITEMS or not (
        qualtrics or transcribed or _is_wide(about, body[:, list(forms)])
    ):
        return None
    people = Table(pl.DataFrame(about or {"participant": lines}), grid.name, lines, grid.unit)
    return _lengthened(
        people, "form" if transcribed else "word", forms, body, grid.separator == ";"
    )


def _is_wide(about: dict[str, pl.Series], answers: pl.DataFrame) -> bool:
    """Plain headings may be words, if each row is a new participant and they head only answers."""
    people = [cells for name, cells in about.items() if heading_key(name) in _ROW_NAMES]
    given = pl.concat(answers).replace("", None).drop_nulls()
    numeric = given.str.contains(r"^-?[\d.,]+$").all()
    return any(cells.is_unique().all() for cells in people) and (numeric or given.n_unique() <= 12)


def _is_qualtrics(below: Sequence[Sequence[str]]) -> bool:
    """Its second row has the questions, and the long names of its own columns."""
    return bool(below) and any(heading_key(cell) in _PARTICIPANT_NAMES for cell in below[0])


def _is_transcribed(text: str) -> bool:
    return bool(_TRANSCRIBED.fullmatch(text) or _SPACED.fullmatch(text))


def _form(question: str) -> str | None:
    """The word that a heading asks about."""
    if heading_key(question) in _ABOUT_PARTICIPANTS:
        return None
    set_off = ["".join(groups).strip(" []/") for groups in _SET_OFF.findall(question)]
    for text in (*reversed(set_off), question):
        if _is_transcribed(text) or _PLAIN.fullmatch(text):
            return str(text)
    words = _TRANSCRIBED.findall(question)
    return words[0].rstrip(".:") if len(words) == 1 else None


def _in_one_frame(questions: Sequence[str]) -> dict[int, str]:
    """The words of the most questions that differ in that word alone: How good is blick?"""
    frames: defaultdict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for number, text in enumerate(questions):
        for word in re.finditer(r"\b[^\W\dA-Z_]+\b", text):
            frames[text[: word.start()], text[word.end() :]][number] = word[0]
    frames.pop(("", ""), None)
    varied = (words for words in frames.values() if len(set(words.values())) == len(words))
    return max(varied, key=len, default={})


def _on_one_scale(forms: dict[int, str], body: pl.DataFrame) -> dict[int, str]:
    """Among transcriptions, a plain heading is a word only if its answers are like theirs."""
    sure = [body[:, n] for n, form in forms.items() if _is_transcribed(form)]
    if not sure:
        return forms
    answers = pl.concat(sure)
    numbers = answers.cast(pl.Float64, strict=False).drop_nulls().to_numpy()
    low, high = (numbers.min(), numbers.max()) if len(numbers) else (np.inf, -np.inf)

    def alike(cells: pl.Series) -> bool:
        cells = cells.filter(cells != "")
        values = cells.cast(pl.Float64, strict=False).fill_null(np.nan).to_numpy()
        near = (values >= low - (high - low) / 2) & (values <= high + (high - low) / 2)
        return bool(2 * np.sum(near | cells.is_in(answers.implode()).to_numpy()) > len(cells))

    return {n: form for n, form in forms.items() if alike(body[:, n])}


def _lengthened(
    people: Table, heading: str, forms: dict[int, str], body: pl.DataFrame, commas: bool
) -> Table:
    """An empty cell is an item that the participant did not answer."""
    real = np.ones(len(people), bool)
    if people.find("DistributionChannel"):
        real = ~people.text("DistributionChannel").is_in(["preview", "test"]).to_numpy()
    cells = body[:, list(forms)].to_numpy()
    rows, columns = np.nonzero((cells != "") & real[:, None])
    answers = people.take(rows)
    frame = answers.frame.with_columns(
        pl.Series(heading, list(forms.values()))[columns],
        rating=pl.Series(cells[rows, columns].tolist(), dtype=pl.String),
    )
    if not participant_column(people):
        frame = frame.with_columns(participant=pl.Series(answers.lines))
    others = [quoted(name, 20) for name in people.frame.columns]
    remark(
        f"read a row for each of {counted(int(real.sum()), 'participant')}, and a column for each "
        f"of {counted(len(forms), 'item')} ({listing(list(forms.values()), 4)}). ",
        f"Left out {counted(int((~real).sum()), 'preview')}. " * (not real.all()),
        f"The columns that are no items: {listing(others, 30)}.",
        place=people.name,
    )
    return Table(frame, people.name, answers.lines, people.unit, commas)

"""phonotax score, explain, measures, transcribe and spell"""

import phonotax
from phonotax.analysis.scoring import ScoreSettings, scores
from phonotax.arrays import Json
from phonotax.cli.messages import status
from phonotax.cli.output import PLAIN, Output, TableFile, is_file, working
from phonotax.errors import Option, PhonotaxError
from phonotax.report.explanation import explanation_view
from phonotax.report.measures import measures_view
from phonotax.report.words import words_view


def score(keywords: Json, *, output: TableFile = None, view: Output = PLAIN) -> int:
    view.check(output)
    result = scores(ScoreSettings(**_no_files(keywords)))
    view.show(words_view(result.table, "Scores", result.words), output)
    return status(result.unscored)


def explain(keywords: Json, *, view: Output = PLAIN) -> None:
    view.check()
    view.show(explanation_view(phonotax.explain(**keywords)))


def measures(keywords: Json, *, output: TableFile = None, view: Output = PLAIN) -> int:
    from phonotax.analysis.measures import MeasuresSettings, measured_words

    view.check(output)
    with working() as progress:
        result = measured_words(MeasuresSettings(**_no_files(keywords), progress=progress))
    view.show(measures_view(result.table, result.words), output)
    return status(result.unscored)


def transcribe(keywords: Json, *, output: TableFile = None, view: Output = PLAIN) -> int:
    from phonotax.analysis.spelling import TranscribeSettings, transcribed

    view.check(output)
    result = transcribed(TranscribeSettings(**_no_files(keywords)))
    view.show(words_view(result.table, "Transcriptions", result.words), output)
    return status(result.unscored)


def spell(keywords: Json, *, output: TableFile = None, view: Output = PLAIN) -> int:
    from phonotax.analysis.spelling import SpellSettings, spelled

    view.check(output)
    result = spelled(SpellSettings(**_no_files(keywords)))
    view.show(words_view(result.table, "Spellings", result.words), output)
    return status(result.unscored)


def _no_files(keywords: Json) -> Json:
    for name in filter(is_file, keywords.get("words", ())):
        raise PhonotaxError(f"{name} is a file. For its words, write ", Option("file", name), ".")
    return keywords

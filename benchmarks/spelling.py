"""Reading and spelling: whole words right and time to train, beside Phonetisaurus; nonce words.

python -m benchmarks.spelling [--phonetisaurus PYTHON] [--lexicon FILE]...

PYTHON is an interpreter that has Phonetisaurus. Each FILE is another language's list, with the
columns spelling, form and fold.
"""

import argparse
import json
import tempfile
import warnings
from pathlib import Path

import numpy as np
import polars as pl

import phonotax
from benchmarks.common import DATA, PHONOTAX, figure, process_cost, require_data

# Phonetisaurus 0.3.0 on the English split, as the data's README states it.
STATED = {"read": (60.5, 26.0), "spell": (59.3, 18.0)}
TRAIN = """
import json, sys, phonetisaurus
phonetisaurus.train(json.load(open(sys.argv[1], encoding="utf-8")), sys.argv[2])
"""
PREDICT = """
import json, sys, phonetisaurus
words = json.load(open(sys.argv[1], encoding="utf-8"))
json.dump(dict(phonetisaurus.predict(words, sys.argv[2])), open(sys.argv[1], "w", encoding="utf-8"))
"""
NONCE_SETS = {"en_albright2007": 80, "en_albright_hayes2003": 80, "en_daland2011": None}


def stressless(forms):
    return forms.str.replace_all("[012ˈˌ]", "")


def percent(right):
    return 100 * right.fill_null(False).mean()


def peer(python, folder, given, wanted, tests):
    """Its answers as lists of symbols, and its CPU seconds to train."""
    lexicon, words, model = {}, Path(folder, "peer.json"), Path(folder, "peer.fst")
    for word, symbols in zip(given, wanted, strict=True):
        lexicon.setdefault(word, []).append(symbols)
    words.write_text(json.dumps(lexicon), encoding="utf-8")
    cost = process_cost([python, "-c", TRAIN, words, model])
    words.write_text(json.dumps(list(tests)), encoding="utf-8")
    process_cost([python, "-c", PREDICT, words, model])
    answers = json.loads(words.read_text(encoding="utf-8"))
    return [answers.get(word, []) for word in tests], cost.cpu


def peer_figures(python, folder, training, test):
    sounds = sorted(set(pl.concat([training, test])["form"].str.split(" ").explode()))
    letters = {sound: chr(0x4E00 + number) for number, sound in enumerate(sounds)}

    def as_letters(forms):
        return ["".join(map(letters.get, form.split())) for form in forms]

    forms = [form.split() for form in training["form"]]
    read, reading = peer(python, folder, training["spelling"], forms, test["spelling"])
    spellings = list(map(list, training["spelling"]))
    spelled, spelling = peer(
        python, folder, as_letters(training["form"]), spellings, as_letters(test["form"])
    )
    said = stressless(pl.Series(list(map(" ".join, read))))
    return {
        "read": (percent(said == stressless(test["form"])), reading),
        "spell": (percent(pl.Series(list(map("".join, spelled))) == test["spelling"]), spelling),
    }


def held_out(name, path, folder, python):
    """Trained on folds 0 to 3, and tested on the new spellings of fold 4."""
    words = pl.read_csv(path, separator="\t", infer_schema=False, quote_char=None)
    training = words.filter(pl.col("fold") != "4").select("spelling", "form")
    test = words.filter(fold="4").join(training, "spelling", how="anti").select("spelling", "form")
    lexicon, model = Path(folder, "training.tsv"), Path(folder, "model.json")
    training.write_csv(lexicon, separator="\t")
    cost = process_cost([*PHONOTAX, "learn", lexicon, "--kind", "spelling", "-o", model])
    read = phonotax.transcribe(test.drop("form"), model)
    spelled = phonotax.spell(test.drop("spelling"), model)
    theirs, how = STATED if name == "English" else None, "Phonetisaurus, as stated"
    if python:
        theirs, how = peer_figures(python, folder, training, test), "Phonetisaurus"
    rights = {
        "read": stressless(read["form"]) == stressless(test["form"]),
        "spell": spelled["spelling"] == test["spelling"],
    }
    for job, right in rights.items():
        bar = {"least": theirs[job][0], "beside": how} if theirs else {}
        figure(
            f"{name}, {job}: % of {len(test):,} words right, stress aside", percent(right), **bar
        )
    forms = phonotax.read_lexicon(test).forms  # With each stress mark on its vowel.
    exact = {"read": (read, read["form"] == forms), "spell": (spelled, rights["spell"])}
    for job, (table, right) in exact.items():
        claimed = f"mean confidence {100 * table['confidence'].mean():.1f}"
        figure(f"{name}, {job}: % exactly right", percent(right), beside=claimed)
    if theirs:
        quicker = min(seconds for _, seconds in theirs.values())
        beside = f"{cost.cpu:.2f} s for both directions; {how}: {quicker:.1f} s for its quicker one"
        figure(f"{name}: share of the time to train", cost.cpu / quicker, most=0.2, beside=beside)


def nonce_words():
    for name, least in NONCE_SETS.items():
        words = pl.read_csv(DATA / name / "ratings.tsv", separator="\t")
        read = phonotax.transcribe(words.select("spelling"))
        right, guessed = stressless(read["form"]) == words["form"], read["note"].is_not_null()
        beside = f"{percent(right.filter(guessed)):.1f} of the {guessed.sum()} that are guesses"
        figure(f"{name}: % read as transcribed", percent(right), least=least, beside=beside)
        spelled, said = (
            np.corrcoef(phonotax.score(words.select(column))["score"], words["rating"])[0, 1]
            for column in ("spelling", "form")
        )
        beside = f"{spelled:.3f} from spellings, {said:.3f} from transcriptions"
        figure(f"{name}: r with ratings that is lost", said - spelled, most=0.03, beside=beside)


def speed(folder):
    for word, how in (("blick", "in the dictionary"), ("bnick", "guessed"), ("blɪk", "IPA")):
        cost = process_cost([*PHONOTAX, "score", word], repeats=5)
        figure(f"CPU s for score {word} ({how}), whole process", cost.cpu, most=0.5)
    # The start of one word with the end of another.
    real, rng = phonotax.read_lexicon("english").spellings, np.random.default_rng(0)
    starts, ends = (real.gather(rng.integers(len(real), size=15_000)) for _ in range(2))
    spliced = (starts.str.head(4) + ends.str.tail(4)).unique(maintain_order=True)
    read = phonotax.transcribe(spliced.to_list())
    path = Path(folder, "unknown.txt")
    path.write_text("\n".join(read.drop_nulls("note")["spelling"][:10_000]), encoding="utf-8")
    cost = process_cost([*PHONOTAX, "score", "--file", path], repeats=2)
    figure("CPU s to score 10,000 unknown spellings, whole process", cost.cpu, most=3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phonetisaurus", metavar="PYTHON")
    parser.add_argument("--lexicon", metavar="FILE", type=Path, action="append", default=[])
    options = parser.parse_args()
    warnings.simplefilter("ignore", phonotax.PhonotaxWarning)
    with tempfile.TemporaryDirectory() as folder:
        speed(folder)
        require_data()
        nonce_words()
        lexicons = {"English": DATA / "en_latinate" / "lexicon.tsv"}
        for name, path in (lexicons | {path.stem: path for path in options.lexicon}).items():
            held_out(name, path, folder, options.phonetisaurus)


if __name__ == "__main__":
    main()

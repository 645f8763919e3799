"""Fields that several tasks have."""

from phonotax.models.kinds import DEFAULT_MODEL
from phonotax.web.calls import POSITIONAL
from phonotax.web.fields import Menu, Number, SavedModel, Text, WordList

LEXICON = WordList(
    "lexicon",
    "Word list",
    option=POSITIONAL,
    default="english",
    required=True,
)
MODEL = SavedModel("model", "Model", default=DEFAULT_MODEL, required=True)
FORM = Text("form", "Column of transcriptions", example="found by its name")
READ_AS = Menu(
    "read_as",
    "Plain letters are",
    "For English models, where pit may be a spelling or IPA.",
    labels={"": "A spelling, if there is one", "sounds": "Sounds", "spelling": "A spelling"},
    more=True,
)
NOTATION = Menu(
    "notation",
    "Notation",
    labels={"": "IPA or ARPAbet", "xsampa": "X-SAMPA", "disc": "DISC"},
    more=True,
)
FILE_OPTIONS = (
    Text("encoding", "Encoding", "Such as windows-1252 or macintosh.", example="utf-8", more=True),
    Text("sheet", "Sheet", "If a workbook has several.", more=True),
)
SEED = Number("seed", "Seed", "The same seed gives the same result.", example="0", more=True)

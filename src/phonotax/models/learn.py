"""`learn`: from a word list to a model of any kind."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, overload

from phonotax import limits
from phonotax.arrays import Progress
from phonotax.formats.lexicons import lexicon_from
from phonotax.formats.reading import LexiconReading
from phonotax.formats.tables import LexiconSource
from phonotax.models import settings as of
from phonotax.models.base import Model
from phonotax.models.kinds import model_class
from phonotax.models.stated import stated_constraints
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.omissions import only_used, without_rare_segments
from phonotax.settings import Settings, Slow, setting, verb

# The most segments and natural classes that a kind takes. A maxent grammar sees to its own.
_SIZES = {
    "class-bigram": limits.CLASS_BIGRAM,
    "gnm": (limits.INVENTORY, limits.NATURAL_CLASSES),
    "wordlikeness": (limits.MAXENT_SEGMENTS, limits.NATURAL_CLASSES),
}


class LearnSettings(LexiconReading, Slow):
    lexicon: LexiconSource = setting("A word list, or english.", kw_only=False, bundled="lexicons")
    kind: of.LearnedKind = setting("The kind of model.", default="maxent", kw_only=False)

    kinds = of.LEARNED


# For type checkers: the keywords of each kind, and the class of its model.
if TYPE_CHECKING:
    from phonotax.models.class_bigram import ClassBigramModel
    from phonotax.models.constituent import ConstituentModel
    from phonotax.models.gnm import GeneralizedNeighborhoodModel
    from phonotax.models.maxent.grammar import MaxentGrammar
    from phonotax.models.neighbors import NeighborModel
    from phonotax.models.ngram import NgramModel
    from phonotax.models.positional import PositionalModel
    from phonotax.models.spelling_model import SpellingModel
    from phonotax.models.wordlikeness.model import WordlikenessModel

    class _Maxent(LearnSettings, of.MaxentSettings):
        kind: Literal["maxent"] = setting("", default="maxent", kw_only=False)

    class _Ngram(LearnSettings, of.NgramSettings):
        kind: Literal["ngram"] = setting("", kw_only=False)

    class _Positional(LearnSettings, of.PositionalSettings):
        kind: Literal["positional"] = setting("", kw_only=False)

    class _ClassBigram(LearnSettings, of.ClassBigramSettings):
        kind: Literal["class-bigram"] = setting("", kw_only=False)

    class _Constituent(LearnSettings, of.ConstituentSettings):
        kind: Literal["constituent"] = setting("", kw_only=False)

    class _Neighbors(LearnSettings):
        kind: Literal["neighbors"] = setting("", kw_only=False)

    class _Gnm(LearnSettings, of.GnmSettings):
        kind: Literal["gnm"] = setting("", kw_only=False)

    class _Wordlikeness(LearnSettings):
        kind: Literal["wordlikeness"] = setting("", kw_only=False)

    class _Spelling(LearnSettings):
        kind: Literal["spelling"] = setting("", kw_only=False)


if TYPE_CHECKING:

    @overload
    @verb(_Maxent)
    def learn(settings: LearnSettings) -> MaxentGrammar: ...
    @overload
    @verb(_Ngram)
    def learn(settings: LearnSettings) -> NgramModel: ...
    @overload
    @verb(_Positional)
    def learn(settings: LearnSettings) -> PositionalModel: ...
    @overload
    @verb(_ClassBigram)
    def learn(settings: LearnSettings) -> ClassBigramModel: ...
    @overload
    @verb(_Constituent)
    def learn(settings: LearnSettings) -> ConstituentModel: ...
    @overload
    @verb(_Neighbors)
    def learn(settings: LearnSettings) -> NeighborModel: ...
    @overload
    @verb(_Gnm)
    def learn(settings: LearnSettings) -> GeneralizedNeighborhoodModel: ...
    @overload
    @verb(_Wordlikeness)
    def learn(settings: LearnSettings) -> WordlikenessModel: ...
    @overload
    @verb(_Spelling)
    def learn(settings: LearnSettings) -> SpellingModel: ...


@verb(LearnSettings)  # type: ignore[misc]  # It also takes the keywords of the kind.
def learn(settings: LearnSettings) -> Model:
    """Learn which sound sequences a word list allows.

    Returns
    -------
    Model
        Of the class for its kind: by default, a `MaxentGrammar`.

    Examples
    --------
    >>> grammar = phonotax.learn("english", max_constraints=5, ignore="stress")
    >>> grammar.constraints.height
    5
    """
    needs_features = model_class(settings.kind)._needs_features
    words = lexicon_from(
        settings.lexicon, settings, features="needed" if needs_features else "unused"
    )
    own = settings.shared_with(of.LEARNED[settings.kind])
    if settings.where and not getattr(own, "constraints", None):
        words = only_used(words)
    if settings.kind in _SIZES:
        words = without_rare_segments(words, *_SIZES[settings.kind])
    if needs_features:
        words.require_features()
    if isinstance(own, of.MaxentSettings) and own.constraints is not None:
        stated = stated_constraints(own.constraints, words.inventory, settings.encoding)
        own = own.shared_with(of.MaxentSettings, constraints=stated)
    return learn_from(words, settings.kind, own, settings.progress)


def learn_from(
    lexicon: Lexicon, kind: str, settings: Settings | None = None, progress: Progress | None = None
) -> Model:
    """Learn from a lexicon that has been read and checked."""
    settings = settings or of.LEARNED[kind]()
    if isinstance(settings, of.MaxentSettings):
        from phonotax.models.maxent.fit import fit_grammar

        return fit_grammar(lexicon, settings, progress)
    return model_class(kind)._learn(lexicon, settings)

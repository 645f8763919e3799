"""The bundled CMU Pronouncing Dictionary."""

import polars as pl

from phonotax.formats.sources import DATA

ENGLISH = DATA / "english"
DICTIONARY = ENGLISH / "dictionary.parquet"


def entries(spellings: pl.Series) -> pl.DataFrame:
    """Each `spelling` that it has, with each `form`, the usual one first."""
    whole = pl.scan_parquet(DICTIONARY, glob=False)
    return whole.filter(pl.col("spelling").is_in(spellings.implode())).collect()


def every_form() -> pl.Series:
    return pl.read_parquet(DICTIONARY, columns=["form"], glob=False)["form"]


def headwords(spellings: pl.Series) -> pl.Series:
    """Small letters as the dictionary would list them: cafe for café, ice-cream for ice cream."""
    return spellings.str.normalize("NFD").str.replace_all(r"\p{Mn}", "").str.replace_all(" +", "-")

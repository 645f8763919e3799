"""phonotax tableau"""

from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter

from phonotax.analysis import tableaux
from phonotax.cli.options import Cluster, Encoding, Jobs, Sheet, TableFile, given, repeatable
from phonotax.cli.output import PLAIN, Output, say, working
from phonotax.formats.writing import write_file
from phonotax.report.tableaux.views import tableau_view


@Parameter(name="*", group="The grammar")
@dataclass(frozen=True, kw_only=True)
class GrammarOptions:
    weights: Annotated[
        str | None,
        Parameter(help="Evaluate under these: 'Max=2, NoCoda=1', numbers in order, or a table."),
    ] = None
    ranking: Annotated[
        str | None, Parameter(help="Evaluate under this ranking: 'A >> B, C', or: columns.")
    ] = None
    constraints: Annotated[
        str | None, Parameter(help="A file of markedness patterns to count in the candidates.")
    ] = None
    features: Annotated[str | None, Parameter(help="A feature chart for those patterns.")] = None
    faithfulness: Annotated[
        str | None,
        Parameter(help="The faithfulness constraints; else those no faithful candidate violates."),
    ] = None
    split_additive: Annotated[
        bool, Parameter(help="A penalty is the larger of the markedness and faithfulness sums.")
    ] = False
    predict: Annotated[str | None, Parameter(help="Other tableaux to apply the grammar to.")] = None


@Parameter(name="*", group="Maxent")
@dataclass(frozen=True, kw_only=True)
class MaxentOptions:
    prior: Annotated[str | None, Parameter(help="A table of constraint, mu and sigma.")] = None
    mu: Annotated[str | None, Parameter(help="The prior's mean: one for all, or as weights.")] = (
        None
    )
    sigma: Annotated[str | None, Parameter(help="Its standard deviation, given likewise.")] = None
    negative_weights: Annotated[bool, Parameter(help="Let weights fall below zero.")] = False
    temperature: Annotated[float, Parameter(help="Divide harmonies by this to predict.")] = 1.0
    without: Annotated[
        tuple[str, ...], repeatable("Compare with a fit that lacks these: 'A, B'")
    ] = ()
    folds: Annotated[int | None, Parameter(help="Cross-validate in this many folds.")] = None
    hold_out: Annotated[Literal["responses", "inputs"], Parameter(help="What a fold holds.")] = (
        "responses"
    )
    try_mu: Annotated[tuple[float, ...], repeatable("A mu to cross-validate")] = ()
    try_sigma: Annotated[tuple[float, ...], repeatable("A sigma to cross-validate")] = ()
    simulations: Annotated[
        int | None, Parameter(help="Refit this many simulated data sets, for 95% intervals.")
    ] = None
    seed: Annotated[int, Parameter(help="For the folds and simulations.")] = 0
    jobs: Jobs = 1
    cluster: Cluster = None


def tableau(
    file: Annotated[str, Parameter(help="Tableaux: an OTSoft file, CSV or Excel.")],
    /,
    *,
    theory: Annotated[
        Literal["maxent", "hg", "ot", "all"] | None,
        Parameter(help="maxent unless set, or ot with --ranking. all sets the three side by side."),
    ] = None,
    table: Annotated[
        str | None,
        Parameter(help="Give one table: constraints, candidates, acceptability, gang-effects..."),
    ] = None,
    latex: Annotated[str | None, Parameter(help="Write the tableaux as a LaTeX document.")] = None,
    output: TableFile = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    grammar: GrammarOptions | None = None,
    maxent: MaxentOptions | None = None,
    view: Output = PLAIN,
) -> None:
    view.check(output, latex)
    options = given(grammar) | given(maxent)
    with working() as progress:
        result = tableaux.tableau(
            file, theory, progress=progress, encoding=encoding, sheet=sheet, **options
        )
    if view.is_piped or table or output:
        for caution in result.cautions:
            say(f"Note: {caution}")
    view.show(tableau_view(result, table), output)
    if latex:
        from phonotax.report.tableaux.latex import as_latex

        write_file(latex, as_latex(result))
        say(f"Wrote the tableaux to {latex}.")

"""A grammar's constraints as the lines of a constraints file, to edit and weight again."""

from dataclasses import replace

from phonotax.formats.constraints import constraint_line
from phonotax.models.base import Model
from phonotax.models.comparative.grammar import ComparativeGrammar
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.models.maxent.rules import BAN
from phonotax.phonology.constraint import Constraint


def constraints_text(model: Model) -> str:
    """Weights are rounded to three decimals. A model with no constraints gives no text."""
    constraints: list[Constraint] = []
    if isinstance(model, ComparativeGrammar):
        constraints += model.preferences
    elif isinstance(model, MaxentGrammar):
        pairs = zip(model.patterns, model.rules, strict=True)
        constraints += [
            Constraint(p, r.name, weight=r.weight, learned=r.learned, ban=r.role == BAN)
            for p, r in pairs
        ]
    rounded = (replace(each, weight=round(float(each.weight or 0), 3)) for each in constraints)
    return "".join(f"{constraint_line(each)}\n" for each in rounded)

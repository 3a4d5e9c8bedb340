"""Draws row filters, both as tieout's options and as predicates on the meanings of a row's cells."""

import operator
from collections.abc import Callable
from random import Random

from property.meaning import NULL
from property.naive_diff import Cell
from property.pair import Pair

Test = Callable[[dict[str, Cell]], bool]
COMPARISONS = {"<": operator.lt, ">=": operator.ge, "<>": operator.ne}


def _draw_condition(rng: Random, pair: Pair, name: str) -> tuple[str, Test]:
    kinds = {cells[name].meaning[0] for side in pair.meanings for cells in side}
    if kinds - {"null"} == {"number"} and not pair.columns[name].is_spelled and rng.random() < 0.7:
        sign, bound = rng.choice(list(COMPARISONS)), rng.choice([0, 1, 7, 100])
        return (
            f"{name} {sign} {bound}",
            lambda cells: cells[name].meaning != NULL and COMPARISONS[sign](cells[name].meaning[1], bound),
        )
    return f"{name} IS NOT NULL", lambda cells: cells[name].meaning != NULL


def draw_filters(rng: Random, pair: Pair, names: list[str]) -> tuple[dict[str, str], list[Test]]:
    """Returns the filter options, and the equivalent predicate for each side."""
    tests: list[Test] = [lambda _: True] * 2
    # Text columns are left out: whether a filter sees empty text as NULL beside a CSV file is unspecified.
    names = [name for name in names if pair.columns[name].family != "text"]
    if not names or rng.random() < 0.85:
        return {}, tests
    option, sides = rng.choice([("where", [0, 1]), ("left_where", [0]), ("right_where", [1])])
    expression, test = _draw_condition(rng, pair, rng.choice(names))
    return {option: expression}, [test if side in sides else tests[side] for side in (0, 1)]

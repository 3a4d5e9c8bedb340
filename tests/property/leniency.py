"""Draws tolerances and text relaxations: the options, and what they mean for each column."""

from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

from property.meaning import Leniency
from property.schemas import Column
from property.values import NUMBER_STEPS, PERCENT_STEPS, TIME_STEPS


def _number_tolerance(rng: Random) -> tuple[str, dict[str, Any]]:
    if rng.random() < 0.5:
        return (text := rng.choice(NUMBER_STEPS)), {"absolute": Fraction(text)}
    return (text := rng.choice(PERCENT_STEPS)) + "%", {"percent": Fraction(text)}


def _time_tolerance(rng: Random) -> tuple[str, dict[str, Any]]:
    return (text := rng.choice(list(TIME_STEPS))), {"nanoseconds": TIME_STEPS[text]}


def draw_leniency(
    rng: Random, key: list[Column], compared: list[Column], *, pairs_rows: bool
) -> tuple[dict[str, Any], dict[str, Leniency]]:
    options: dict[str, Any] = {}
    leniency = {column.name: Leniency() for column in key + compared}
    if rng.random() < 0.4:
        return options, leniency

    for relaxation in ("whitespace", "case", "unicode_form"):
        # A relaxation applies to a key column only if it names that column.
        named = rng.random() < 0.4
        texts = [column.name for column in compared + (key if named else []) if "text" in column.leaf_families()]
        if texts and rng.random() < 0.6:
            covered = rng.sample(texts, rng.randint(1, len(texts))) if named else texts
            options[f"ignore_{relaxation}"] = covered if named else True
            for name in covered:
                leniency[name] = replace(leniency[name], text=leniency[name].text | {relaxation})

    for families, draw in (({"number"}, _number_tolerance), ({"instant", "time", "duration"}, _time_tolerance)):
        fitting = [column.name for column in compared if pairs_rows and column.leaf_families() & families]
        own = [name for name in fitting if rng.random() < 0.3]
        rest = [name for name in fitting if name not in own]
        scopes = [(f"{name}=", [name]) for name in own] + ([("", rest)] if rest and rng.random() < 0.7 else [])
        for prefix, names in rng.sample(scopes, len(scopes)):
            text, limits = draw(rng)
            options.setdefault("tolerance", []).append(prefix + text)
            for name in names:
                leniency[name] = replace(leniency[name], **limits)
    return options, leniency

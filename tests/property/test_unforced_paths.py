"""Holds each path of the sieve against the naive diff, on random tables that are large enough to take it unforced."""

from pathlib import Path

import pytest

from harness.binary import Tieout
from property.engines import Answer, Call, ask_binary
from property.rows import Shape
from property.sources import SOURCES
from property.table import Place
from property.trial import run_trial

TIMES_REACHED = 2
MOST_SEEDS = 60


def shape(left, right, *, alike=False, in_step=False, unruly=False):
    by_name = {source.name: source for source in SOURCES}
    return Shape([by_name[left], by_name[right]], alike, in_step, unruly, rows=500)


PATHS = {
    "Parquet, unruly": (shape("Parquet", "Parquet", unruly=True), "which carried"),
    "CSV, unruly": (shape("CSV", "CSV", alike=True, unruly=True), "which carried"),
    "JSON against Parquet, unruly": (shape("JSON Lines", "Parquet", unruly=True), "which carried"),
    "a repeated key": (shape("CSV", "Parquet", unruly=True), "the stream began again"),
    "streaming": (shape("Parquet", "Parquet folder"), "fingerprints of cells\n"),
    "sorted CSV": (shape("CSV", "CSV", alike=True, in_step=True), "lock step over raw records"),
    "shuffled CSV": (shape("CSV", "CSV", alike=True), "fingerprints of raw records"),
    "sorted CSV against Parquet": (shape("CSV", "Parquet", in_step=True), "lock step, since"),
    "same bytes": (shape("Parquet", "Parquet", alike=True, in_step=True), "compared as stored bytes"),
}


@pytest.mark.parametrize("name", PATHS)
def test_the_path_agrees_with_the_naive_diff(name: str, tmp_path: Path) -> None:
    pair_shape, remark = PATHS[name]
    reached = []

    def ask(call: Call) -> Answer:
        is_default = not call.tuning and call.options.keys().isdisjoint(["verify", "threads", "memory_limit"])
        if is_default and remark in Tieout(call.folder).run(*call.arguments(), "--stats").stderr:
            reached.append(call)
        return ask_binary(call)

    for seed in range(MOST_SEEDS):
        (folder := tmp_path / str(seed)).mkdir()
        run_trial(seed, 1, Place(folder, "", pytest.fail, pytest.fail), ask, pair_shape)
        if len(reached) >= TIMES_REACHED:
            return
    pytest.fail(f"only {len(reached)} of {MOST_SEEDS} diffs took the path")

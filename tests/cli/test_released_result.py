"""Tests that a program written against the first release's JSON result can still read today's."""

import json
from pathlib import Path

from harness.binary import ROOT


def leaves(value, path=()):
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {place: leaf for name, member in members for place, leaf in leaves(member, (*path, name)).items()}
    return {path: value}


def test_every_member_of_format_1_keeps_its_place_and_value(tieout):
    for name in ("orders_old.csv", "orders_new.parquet"):
        (tieout.folder / name).symlink_to(ROOT / "examples" / name)
    outcome = tieout.run("diff", "orders_old.csv", "orders_new.parquet", "-k", "order_id", "--samples=1", "--json=-")
    today = leaves(json.loads(outcome.stdout))
    released = leaves(json.loads(Path(__file__).with_name("result-v1.json").read_text()))
    assert released.keys() <= today.keys()
    assert {place: today[place] for place in released} == released

"""The parts of a result that stay in memory: samples, the profile, and the groups of --by."""

from harness.binary import Tieout
from insight.tables import diff, write_csv
from limits.capped import refuses

DIFF = ["l.csv", "r.csv", "-k", "id"]


def test_too_many_samples_are_refused_by_name(tieout: Tieout) -> None:
    for side, name in enumerate(DIFF[:2]):
        write_csv(tieout, name, ["id", *"abcdefg"], ([row] + [side] * 7 for row in range(50_000)))
    limited = [*DIFF, "--memory-limit", "64MB", "--samples"]
    refuses(tieout, ["diff", *limited, "1000000"], "--samples 1000000", "--memory-limit 64 MB", "--export")
    assert len(diff(tieout, *limited, "1000000", "--where", "id < 2000")["samples"]) == 2000
    assert len(diff(tieout, *limited, "2000")["samples"]) == 2000


def test_too_wide_a_profile_is_refused_by_name(tieout: Tieout) -> None:
    for name in DIFF[:2]:
        write_csv(tieout, name, ["id", *(f"c{i}" for i in range(2000))], ([row] * 2001 for row in range(500)))
    limited = [*DIFF, "--memory-limit", "64MB", "--profile"]
    refuses(tieout, ["diff", *limited], "--profile of 2,000 columns", "--memory-limit 64 MB", "--columns")
    assert diff(tieout, *limited, "--columns", "c1,c2")["profile"]["inner"]["by_column"].keys() == {"c1", "c2"}


def test_long_values_are_abridged_and_stay_apart(tieout: Tieout) -> None:
    # The texts differ only past the cut, which falls inside a character.
    texts = ["x" + "é" * 6000 + ending for ending in "aab"]
    for side, name in enumerate(DIFF[:2]):
        write_csv(tieout, name, ["id", "text", "v"], ([row, text, side] for row, text in enumerate(texts)))
    result = diff(tieout, *DIFF, "--by", "text", "--profile")
    assert [group["changed"] for group in result["by"]["groups"]] == [2, 1]
    values = [group["value"] for group in result["by"]["groups"]]
    assert values[0] != values[1]
    assert all(value.startswith("x" + "é" * 4095 + "… (12,002 bytes, hash ") for value in values)
    described = result["profile"]["inner"]["by_column"]["text"]["left"]
    assert described["distinct"] == 2
    assert [(top["value"], top["count"]) for top in described["top"]] == list(zip(values, [2, 1], strict=True))
    assert described["lengths"]["max"] == 6002
    assert result["samples"][0]["left"]["text"] == texts[0]

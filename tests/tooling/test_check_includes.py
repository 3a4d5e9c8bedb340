import subprocess
import sys
from pathlib import Path

import pytest

from harness.binary import ROOT


def check(root: Path, file: str, header: str) -> subprocess.CompletedProcess[str]:
    path = (root / "src" / file).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#pragma once\n#include {header}\n")
    command = [sys.executable, ROOT / "scripts/check_includes.py", root]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("file", "header"),
    [
        ("match/a.h", '"match/b.h"'),
        ("match/a.h", '"base/b.h"'),
        ("base/a.h", "<arrow/api.h>"),
        ("base/a.h", "<compare>"),
        ("engine/a.h", '"source/source.h"'),
        ("plan/a.cc", '"connectors/open.h"'),
        ("connectors/a.cc", '"connectors/formats/csv/b.h"'),
        ("report/a.cc", '"connectors/formats/csv/b.h"'),
    ],
)
def test_allowed(tmp_path: Path, file: str, header: str) -> None:
    outcome = check(tmp_path, file, header)
    assert (outcome.returncode, outcome.stdout) == (0, "")


@pytest.mark.parametrize(
    ("file", "header", "message"),
    [
        ("match/a.h", '"sieve/b.h"', "src/match/a.h:2: sieve/b.h: match may not include sieve"),
        ("base/a.cc", "<cli/b.h>", "base may not include cli"),
        ("engine/a.cc", '"connectors/formats/csv/b.h"', "engine may not name a format"),
        ("base/a.cc", '"base/../cli/b.h"', "layer/file.h"),
        ("cli/a.cc", '"engine/diff.h"', "only through include/tieout"),
        ("cli/a.cc", '"base/context.h"', "only through include/tieout"),
        ("base/a.cc", '"b.h"', "layer/file.h"),
        ("../python/native/a.cc", '"engine/diff.h"', "the Python module reaches the engine only through"),
        ("extras/a.cc", "<vector>", "is in no layer"),
    ],
)
def test_refused(tmp_path: Path, file: str, header: str, message: str) -> None:
    outcome = check(tmp_path, file, header)
    assert outcome.returncode == 1
    assert message in outcome.stdout


@pytest.mark.parametrize(
    ("first", "second"),
    [("connectors/delta", "connectors/storage"), ("connectors/sql", "connectors/sql/mysql"), ("expr/a/x", "expr/b/y")],
)
def test_a_cycle_among_subfolders_is_refused(tmp_path: Path, first: str, second: str) -> None:
    assert check(tmp_path, f"{first}/a.h", f'"{second}/b.h"').returncode == 0
    outcome = check(tmp_path, f"{second}/b.h", f'"{first}/a.h"')
    assert outcome.returncode == 1
    assert "these folders include each other" in outcome.stdout


@pytest.mark.parametrize(("namespace", "status"), [("tieout", 1), ("tieout::expr", 0)])
def test_two_types_of_one_namespace_may_not_share_a_name(tmp_path: Path, namespace: str, status: int) -> None:
    check(tmp_path, "base/a.h", "<vector>\nnamespace tieout {\nstruct Node {};\n}")
    outcome = check(tmp_path, "expr/b.h", f"<vector>\nnamespace {namespace} {{\nclass Node final : Base {{}};\n}}")
    assert (outcome.returncode, "also defined in src/base/a.h" in outcome.stdout) == (status, status == 1)

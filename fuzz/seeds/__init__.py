"""The inputs from which each target starts. The top of each file in fuzz/targets describes the layout of its inputs."""

from collections.abc import Callable, Iterable
from pathlib import Path

from seeds import avro, delta, mysql, orc, parquet, postgres, text, xlsx

SEEDS: dict[str, Callable[[], Iterable[bytes]]] = {
    "accepted": text.accepted,
    "avro": avro.seeds,
    "csv": text.csv,
    "delta": delta.seeds,
    "dialects": text.dialects,
    "expressions": text.expressions,
    "iceberg": avro.iceberg,
    "json": text.json,
    "mysql": mysql.seeds,
    "orc": orc.seeds,
    "parquet": parquet.seeds,
    "postgres": postgres.seeds,
    "suites": text.suites,
    "values": text.values,
    "xlsx": xlsx.seeds,
}
# This folder holds the inputs that once showed a fault, in a subfolder for each target.
REGRESSIONS = Path(__file__).parent.parent / "regressions"


def write_seeds(target: str, folder: Path) -> None:
    for number, seed in enumerate(SEEDS[target]()):
        (folder / f"seed-{number:03}").write_bytes(seed)
    for path in REGRESSIONS.glob(f"{target}/*"):
        (folder / path.name).write_bytes(path.read_bytes())

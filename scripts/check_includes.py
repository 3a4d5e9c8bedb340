#!/usr/bin/env python3
"""Check that includes follow the layers of docs/design.md, with no cycles, and that no two headers define one type."""

import argparse
import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

# The lowest layer comes first.
LAYERS = (
    "base",
    "values",
    "options",
    "expr",
    "source",
    "connectors",
    "compare",
    "result",
    "match",
    "sieve",
    "plan",
    "checksum",
    "advice",
    "action",
    "engine",
    "explain",
    "measure",
    "report",
    "history",
    "checks",
    "server",
    "api",
    "cli",
)
# The command line uses the library as any program would, apart from the helpers for text and files.
CLI_MAY_INCLUDE = ("base", "cli")
RUN_STATE = "base/context.h"
# Other layers open tables through this header, and so never name a format or a kind of database.
CONNECTORS_INTERFACE = "connectors/open.h"
FORMAT_AWARE_LAYERS = ("connectors", "action", "report", "api")
# Every layer may use the installed headers in include/tieout/.
PUBLIC_FOLDER = "tieout"

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)[">]')
NAMESPACE_OR_TYPE = re.compile(
    r"^(?:namespace ([\w:]+)|(?:struct|class|enum class) (\w+)(?: final)?) [{:]", re.MULTILINE
)


@dataclass(frozen=True)
class Include:
    file: PurePosixPath
    line: int
    header: str
    is_quoted: bool

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.header}"


def sources_in(root: Path, folder: str) -> list[PurePosixPath]:
    paths = sorted((root / folder).rglob("*"))
    return [PurePosixPath(path.relative_to(root)) for path in paths if path.suffix in (".cc", ".h")]


def includes_of(root: Path, files: Iterable[PurePosixPath]) -> Iterator[Include]:
    for file in files:
        for number, line in enumerate((root / file).read_text(encoding="utf-8").split("\n"), start=1):
            if found := INCLUDE.match(line):
                yield Include(file, number, found[2], is_quoted=found[1] == '"')


def objection(include: Include) -> str | None:
    """Says why a file under src/ may not include this header, or returns None if it may."""
    layer, parts = include.file.parts[1], include.header.split("/")
    target = parts[0]
    if ".." in parts or (include.is_quoted and (len(parts) == 1 or target not in (*LAYERS, PUBLIC_FOLDER))):
        return 'write a header of the project as "layer/file.h", and that of a library as <file.h>'
    if target not in LAYERS or len(parts) == 1:  # <compare> is the standard library's.
        return None
    if LAYERS.index(target) > LAYERS.index(layer):
        return f"{layer} may not include {target}, which is a higher layer"
    if layer == "cli" and (target not in CLI_MAY_INCLUDE or include.header == RUN_STATE):
        return "cli reaches the engine only through include/tieout"
    if target == "connectors" and include.header != CONNECTORS_INTERFACE and layer not in FORMAT_AWARE_LAYERS:
        return f"{layer} may not name a format or a database; go through {CONNECTORS_INTERFACE}"
    return None


def cycles(includes: Iterable[Include]) -> Iterator[str]:
    """Finds cycles among the subfolders of each folder. The files right in a folder count as one more subfolder."""
    graphs: dict[PurePosixPath, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for include in includes:
        own, other = include.file.parent, PurePosixPath("src", include.header).parent
        shared = next(folder for folder in (own, *own.parents) if other.is_relative_to(folder))
        if include.is_quoted and own != other and len(shared.parts) > 1:
            source, target = ("/".join(folder.parts[: len(shared.parts) + 1]) for folder in (own, other))
            graphs[shared][source].add(target)
    for graph in graphs.values():
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            yield f"{' → '.join(reversed(error.args[1]))}: these folders include each other; move what they share"


def types_defined_twice(root: Path, files: Iterable[PurePosixPath]) -> Iterator[str]:
    """Finds types that share a name. The linker would silently give both the same constructors and destructor."""
    homes: dict[str, PurePosixPath] = {}
    for file in (file for file in files if file.suffix == ".h"):
        scope = ""
        for namespace, name in NAMESPACE_OR_TYPE.findall((root / file).read_text(encoding="utf-8")):
            scope = namespace or scope
            if name and (home := homes.setdefault(f"{scope}::{name}", file)) != file:
                yield f"{file}: {scope}::{name} is also defined in {home}; rename one"


def violations(root: Path) -> Iterator[str]:
    files = sources_in(root, "src")
    for file in files:
        if file.parts[1] not in LAYERS:
            yield f"{file}: is in no layer; move it, or add its folder to LAYERS in {Path(__file__).name}"
    includes = list(includes_of(root, (file for file in files if file.parts[1] in LAYERS)))
    for include in includes:
        if reason := objection(include):
            yield f"{include}: {reason}"
    yield from cycles(includes)
    yield from types_defined_twice(root, files)
    for include in includes_of(root, sources_in(root, "python/native")):
        if include.header.split("/")[0] in LAYERS and "/" in include.header:
            yield f"{include}: the Python module reaches the engine only through include/tieout"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).parent.parent, help="the checkout")
    found = list(violations(parser.parse_args().root))
    for violation in found:
        print(violation)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

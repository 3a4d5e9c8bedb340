#!/usr/bin/env python3
"""Run clang-tidy on every file of a build tree, in parallel, leaving out those already known to be clean.

A file is known by its text, that of the project headers it reaches, its flags and the configuration. No path of the
checkout enters that key, so all checkouts share one cache.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
# The compile commands are g++'s, and may hold flags that clang does not know.
CLANG_TIDY = (
    "clang-tidy",
    "--quiet",
    "--extra-arg=-Wno-unknown-warning-option",
    "--extra-arg=-Wno-ignored-optimization-argument",
)
# These pin clang-tidy itself and the libraries' headers.
ENVIRONMENT_FILES = (ROOT / "environment.yml", ROOT / "environment-test.yml")


@dataclass(frozen=True)
class Unit:
    source: Path
    command: str

    def is_unity(self) -> bool:
        return "UnifiedSource" in self.source.name

    def project_files(self) -> set[Path]:
        """Returns the source and every header of the project that it may include, directly or not."""
        folders = [Path(word[2:]) for word in shlex.split(self.command) if word.startswith("-I")]
        found, pending = {self.source}, [self.source]
        while pending:
            path = pending.pop()
            for name in INCLUDE.findall(path.read_text(encoding="utf-8")):
                for folder in (path.parent, *folders):
                    header = (folder / name).resolve()
                    if header not in found and header.is_relative_to(ROOT) and header.is_file():
                        found.add(header)
                        pending.append(header)
        return found

    def cache_key(self) -> str:
        configurations = [path for folder in self.source.parents if (path := folder / ".clang-tidy").is_file()]
        digest = hashlib.sha256(repr((CLANG_TIDY, self.command.replace(str(ROOT), ""))).encode())
        for path in (*ENVIRONMENT_FILES, *configurations, *sorted(self.project_files())):
            digest.update(hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest())
        return digest.hexdigest()


def units_of(build_tree: Path) -> list[Unit]:
    entries = json.loads((build_tree / "compile_commands.json").read_text())
    units = [Unit(Path(entry["file"]).resolve(), entry["command"]) for entry in entries]
    # Of the generated files, only those that include a folder's sources hold the project's code.
    return [
        unit
        for unit in units
        if unit.source.is_relative_to(ROOT) and (not unit.source.is_relative_to(build_tree) or unit.is_unity())
    ]


def findings(unit: Unit, build_tree: Path) -> str:
    done = subprocess.run([*CLANG_TIDY, "-p", build_tree, unit.source], capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return ""
    return done.stdout or f"{unit.source}: clang-tidy exited with {done.returncode}\n{done.stderr}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build_tree", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("--cache", type=Path, required=True, help="the folder that remembers clean files")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()
    build_tree = args.build_tree.resolve()
    args.cache.mkdir(parents=True, exist_ok=True)

    keys = {unit: unit.cache_key() for unit in units_of(build_tree)}
    unknown = [unit for unit, key in keys.items() if not (args.cache / key).exists()]
    # The longest runs start first, so that no core is left with one of them at the end.
    unknown.sort(key=lambda unit: -len(unit.project_files()))
    print(f"clang-tidy: checking {len(unknown)} of {len(keys)} files", file=sys.stderr)
    clean = True
    pool = ThreadPoolExecutor(args.jobs)
    try:
        runs = {pool.submit(findings, unit, build_tree): unit for unit in unknown}
        for run in as_completed(runs):
            unit = runs[run]
            if run.result():
                print(run.result(), flush=True)
                clean = False
            elif unit.cache_key() == keys[unit]:  # Otherwise it was edited meanwhile.
                (args.cache / keys[unit]).touch()
    finally:
        pool.shutdown(cancel_futures=True)
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())

"""Copies programs and all the libraries that they need, so that they run wherever glibc is new enough.

auditwheel does this for a wheel alone, and does not see the libraries that are loaded by name at run time.
"""

import os
import re
import shutil
import struct
import subprocess
from collections.abc import Mapping
from pathlib import Path

GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|dl|m|pthread|resolv|rt|util))\.so")
# These are from the ELF specification.
DYNAMIC_SYMBOLS, SYMBOL_BYTES, WEAK, GNU_UNIQUE = 11, 24, 2, 10


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def libraries_of(binary: Path) -> dict[str, Path]:
    listing = output_of("ldd", binary)
    if "not found" in listing:
        raise RuntimeError(f"{binary} lacks a library:\n{listing}")
    found = re.findall(r"^\s*(\S+) => (\S+)", listing, re.MULTILINE)
    return {name: Path(path).resolve() for name, path in found if not GLIBC.search(name)}


def private_name(name: str) -> str:
    """A process loads one library of each name, and Python's other modules may bring other versions."""
    return name if name.startswith("libtieout") else name.replace(".so", "-tieout.so", 1)


def weaken_unique_symbols(binary: Path) -> None:
    """The loader shares a "unique" symbol among all libraries, which would entangle two copies of libstdc++."""
    image = bytearray(binary.read_bytes())
    (sections,) = struct.unpack_from("<Q", image, 0x28)
    header_bytes, count = struct.unpack_from("<HH", image, 0x3A)
    for header in range(sections, sections + count * header_bytes, header_bytes):
        kind, start, size = struct.unpack_from("<4xI16xQQ", image, header)
        for info in range(start + 4, start + size, SYMBOL_BYTES) if kind == DYNAMIC_SYMBOLS else ():
            if image[info] >> 4 == GNU_UNIQUE:
                image[info] = WEAK << 4 | image[info] & 0xF
    binary.write_bytes(image)


def copy_binary(source: Path, target: Path, folder: Path, names: Mapping[str, str]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    target.chmod(0o755)
    if ".symtab" in output_of(os.environ["READELF"], "--sections", target):
        output_of(os.environ["STRIP"], "--strip-debug", target)
    weaken_unique_symbols(target)
    needed = [name for name in output_of("patchelf", "--print-needed", target).split() if name in names]
    for options in (
        [word for name in needed for word in ("--replace-needed", name, names[name])],
        ["--set-soname", target.name] if target.name in names.values() else [],
        ["--force-rpath", "--set-rpath", f"$ORIGIN/{os.path.relpath(folder, target.parent)}".removesuffix("/.")],
    ):
        if options:
            output_of("patchelf", *options, target)


def bundle(binaries: Mapping[Path, Path], folder: Path) -> list[Path]:
    """Copies each binary from its value to its key, and their libraries to `folder`. Returns all that it copied."""
    libraries: dict[str, Path] = {}
    for binary in binaries.values():
        libraries = libraries_of(binary) | libraries
    names = {name: private_name(name) for name in libraries}
    copies = {folder / names[name]: path for name, path in libraries.items()} | dict(binaries)
    for target, source in copies.items():
        copy_binary(source, target, folder, names)
    return [source.resolve() for source in copies.values()]

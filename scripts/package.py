"""Writes a tarball and a wheel that need no conda environment and no compiler. `./dev package` runs it."""

import argparse
import base64
import hashlib
import json
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
import zipfile
from collections.abc import Iterable
from pathlib import Path

from bundle_libraries import bundle

ROOT = Path(__file__).resolve().parents[1]
# The wheel holds a module for 3.11 and one for the stable ABI of later versions. environment.yml pins this glibc.
WHEEL_TAG = "cp311-abi3-manylinux_2_28_x86_64"
MODULES = re.findall(r"^add_module\(\S*/(\w+)", (ROOT / "cmake/modules.cmake").read_text(), re.MULTILINE)


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def copy_licences(prefix: Path, files: Iterable[Path], folder: Path) -> None:
    """Copies the licences of the conda packages that the files come from, and lists those packages."""
    wanted = {str(file.relative_to(prefix)) for file in files if file.is_relative_to(prefix)}
    listed = []
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        if wanted.isdisjoint(package["files"]):
            continue
        listed.append(f"{package['name']} {package['version']} ({package['build']}): {package['license']}\n")
        if (texts := Path(package["extracted_package_dir"], "info/licenses")).is_dir():
            shutil.copytree(texts, folder / package["name"])
    copy(ROOT / "LICENSE", folder / "tieout/LICENSE")
    (folder / "LIBRARIES").write_text("These packages of conda-forge are carried along.\n\n" + "".join(listed))


def lay_out(build: Path, modules: list[Path], folder: Path) -> None:
    prefix = Path(os.environ["CONDA_PREFIX"]).resolve()
    loaded_by_name = [*(build / f"lib/libtieout_{name}.so" for name in MODULES), prefix / "lib/libduckdb.so"]
    plugins = [path for path in prefix.glob("lib/mariadb/plugin/*.so") if path.stem != "remote_io"]
    binaries = {folder / "bin/tieout": build / "bin/tieout"}
    binaries |= {folder / "lib" / path.name: path for path in loaded_by_name}
    binaries |= {folder / path.relative_to(prefix): path for path in plugins}
    binaries |= {folder / path.name: path for path in modules}
    carried = bundle(binaries, folder / "lib")
    data = {"lib/cacert.pem": prefix / "ssl/cacert.pem"}
    data |= {f"share/zoneinfo/{name}": prefix / "share/zoneinfo" / name for name in ("tzdata.zi", "leapseconds")}
    for name, source in data.items():
        copy(source, folder / name)
    arrow = [(prefix / f"lib/{name}.so").resolve() for name in ("libarrow", "libparquet")]
    copy_licences(prefix, [*carried, *data.values(), *arrow], folder / "share/licenses")


def write_tarball(folder: Path, build: Path, path: Path) -> None:
    def as_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        return entry.replace(uid=0, gid=0, uname="root", gname="root", deep=False)

    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for part in (folder / "bin", folder / "lib", folder / "share", build / "share", ROOT / "examples"):
            archive.add(part, f"{path.name.removesuffix('.tar.gz')}/{part.name}", filter=as_root)


def wheel_metadata(version: str) -> dict[str, str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    fields = [("Metadata-Version", "2.1"), ("Name", project["name"]), ("Version", version)]
    fields += [("Summary", project["description"]), ("Requires-Python", project["requires-python"])]
    for extra, needs in project["optional-dependencies"].items():
        fields += [("Provides-Extra", extra), *(("Requires-Dist", f'{need}; extra == "{extra}"') for need in needs)]
    fields += [("License", "Apache-2.0"), ("Description-Content-Type", "text/markdown")]
    return {
        "METADATA": "".join(f"{name}: {text}\n" for name, text in fields) + "\n" + (ROOT / "README.md").read_text(),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: tieout\nRoot-Is-Purelib: false\nTag: {WHEEL_TAG}\n",
        "entry_points.txt": "[console_scripts]\n" + "".join(f"{k} = {v}\n" for k, v in project["scripts"].items()),
    }


def write_wheel(folder: Path, version: str, path: Path) -> None:
    shutil.copytree(ROOT / "python/tieout", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    about = folder.with_name(f"tieout-{version}.dist-info")
    about.mkdir()
    for name, text in wheel_metadata(version).items():
        (about / name).write_text(text)
    record = ""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for file in [*sorted(folder.rglob("*")), *sorted(about.iterdir())]:
            if file.is_file():
                digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_bytes()).digest()).decode().rstrip("=")
                record += f"{file.relative_to(folder.parent)},sha256={digest},{file.stat().st_size}\n"
                wheel.write(file, file.relative_to(folder.parent))
        wheel.writestr(f"{about.name}/RECORD", f"{record}{about.name}/RECORD,,\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the release build, with the module for the stable ABI")
    parser.add_argument("python311", type=Path, help="the build that has the module for Python 3.11")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    version = subprocess.check_output([args.build / "bin/tieout", "--version"], text=True).split()[1]
    modules = [args.build / "python/tieout/_native.abi3.so", *args.python311.glob("python/tieout/_native.cpython-*")]
    args.output.mkdir(exist_ok=True)
    tarball = args.output / f"tieout-{version}-linux-x86_64.tar.gz"
    wheel = args.output / f"tieout-{version}-{WHEEL_TAG}.whl"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "tieout")
        lay_out(args.build, modules, folder)
        write_tarball(folder, args.build, tarball)
        write_wheel(folder, version, wheel)
    for path in (tarball, wheel):
        print(f"{path} ({path.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()

"""./dev on a machine with no micromamba, mamba or conda, against a server on the loopback interface."""

import hashlib
import os
import shutil
import subprocess
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from harness.binary import ROOT

# Stands in for micromamba: it makes an empty prefix, and logs its arguments beside itself.
INSTALLER = b"""#!/bin/sh
echo "$*" >>"$0.log"
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin" "$2/etc/conda/activate.d"
echo 'export CXXFLAGS=-march=nocona CXX=pinned-c++' >"$2/etc/conda/activate.d/compiler.sh"
"""
TOOLS = "bash cat chmod cp curl dirname flock mkdir mktemp mv readlink rm sed sha256sum true wget"


class Release(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200 if self.path == "/micromamba" else 404)
        self.end_headers()
        self.wfile.write(INSTALLER)


@pytest.fixture
def server_url() -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), Release) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Machine:
    """A copy of ./dev, with a cache of its own and nothing but basic tools on PATH."""

    def __init__(self, folder: Path, server_url: str) -> None:
        self.checkout, self.cache, tools = folder / "checkout", folder / "cache", folder / "tools"
        shutil.copytree(ROOT / "scripts", self.checkout / "scripts")
        for path in (ROOT / "dev", *ROOT.glob("environment*.yml")):
            shutil.copy(path, self.checkout)
        tools.mkdir()
        for tool in filter(None, map(shutil.which, TOOLS.split())):
            (tools / Path(tool).name).symlink_to(tool)
        self.variables = {
            "PATH": str(tools),
            "TIEOUT_CACHE": str(self.cache),
            "TIEOUT_MICROMAMBA_URL": f"{server_url}/micromamba",
        }

    def pin_the_stand_in(self) -> None:
        with (self.checkout / "scripts/environment.sh").open("a") as script:
            script.write(f"micromamba_sha256={hashlib.sha256(INSTALLER).hexdigest()}\n")

    def dev(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [self.checkout / "dev", *arguments]
        return subprocess.run(command, env=self.variables, capture_output=True, text=True, check=False)

    def installs(self) -> list[str]:
        return (self.cache / "bin/micromamba.log").read_text().splitlines()


@pytest.fixture
def machine(tmp_path: Path, server_url: str) -> Machine:
    return Machine(tmp_path, server_url)


def test_a_download_with_the_pinned_sum_installs_the_environment(machine: Machine) -> None:
    machine.pin_the_stand_in()
    outcome = machine.dev("exec", "bash", "-c", 'echo "$CONDA_PREFIX $CXX ${CXXFLAGS-unset}"; exit 7')
    assert (outcome.returncode, outcome.stdout) == (7, f"{machine.cache}/env pinned-c++ unset\n")
    assert os.access(machine.cache / "bin/micromamba", os.X_OK)


def test_a_download_with_another_sum_is_never_kept_or_run(machine: Machine) -> None:
    outcome = machine.dev("exec", "true")
    assert outcome.returncode == 2
    assert "wrong checksum" in outcome.stderr
    assert list((machine.cache / "bin").iterdir()) == []


def test_a_failed_download_says_what_to_do(machine: Machine) -> None:
    machine.pin_the_stand_in()
    machine.variables["TIEOUT_MICROMAMBA_URL"] += "-gone"
    outcome = machine.dev("exec", "true")
    assert outcome.returncode == 2
    assert "put micromamba, mamba or conda on PATH" in outcome.stderr


def test_only_what_is_missing_is_installed(machine: Machine) -> None:
    machine.pin_the_stand_in()
    assert "the build failed" in machine.dev("run", "--version").stderr  # The stand-in brings no CMake.
    (first,) = machine.installs()
    assert first.startswith("create ")
    assert "libarrow=" in first
    assert "pytest=" not in first

    for _ in range(2):
        assert machine.dev("exec", "true").returncode == 0
    _, second, mysql, _iceberg, _connect = machine.installs()
    assert second.startswith("install ")
    assert "libarrow=" in second
    assert "pytest=" in second
    assert mysql.startswith(f"create --yes --quiet --prefix {machine.cache}/mysql ")
    assert "mysql-server=" in mysql

    with (machine.checkout / "environment.yml").open("a") as file:
        file.write("  - extra=1.0 # A comment.\n")
    assert machine.dev("exec", "true").returncode == 0
    assert " extra=1.0 " in machine.installs()[5]


def test_a_mysql_of_ones_own_is_left_alone(machine: Machine) -> None:
    machine.pin_the_stand_in()
    machine.variables["TIEOUT_MYSQL_PREFIX"] = "/opt/mariadb"
    assert machine.dev("exec", "bash", "-c", 'echo "$TIEOUT_MYSQL_PREFIX"').stdout == "/opt/mariadb\n"
    assert not any("mysql-server=" in install for install in machine.installs())

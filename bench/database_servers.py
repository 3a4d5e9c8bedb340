"""Throwaway PostgreSQL and MySQL servers on the loopback interface, for the tests and the benchmark.

TIEOUT_MYSQL_PREFIX names the installation of MySQL, or of MariaDB. ./dev sets it unless it is set.
"""

import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

NOBODY = 65534
PATIENCE_SECONDS = 180

# This script runs a server until standard input ends, which happens however the parent dies, and then removes the
# server's folder.
KEEPER = """
folder=$1 signal=$2
shift 2
exec 3<&0
"$@" &
server=$!
(read -r _ <&3; kill -s "$signal" "$server") &
wait "$server"
kill $! 2>/dev/null
rm -rf "$folder"
"""


def neutral_environment() -> dict[str, str]:
    """Returns the environment without the variables that would point a client at the developer's own server."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("PG", "MYSQL", "MARIADB"))}


def run(command: Sequence[str | Path], text: str = "", **options: Any) -> str:
    options.setdefault("env", neutral_environment())
    outcome = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False, **options)
    if outcome.returncode != 0:
        raise RuntimeError(f"{Path(command[0]).name} failed: {outcome.stderr or outcome.stdout}")
    return str(outcome.stdout)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@dataclass(frozen=True)
class Server:
    """A running server whose one database and user are named `tieout`. The user has a password and all rights."""

    scheme: ClassVar[str]
    user: ClassVar[str] = "tieout"
    password: ClassVar[str] = "s3cret-Pw"
    database: ClassVar[str] = "tieout"

    folder: Path
    port: int
    client: Path

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.user}:{self.password}@127.0.0.1:{self.port}/{self.database}"

    def url_at(self, port: int) -> str:
        """Returns the URL for a relay or a pooler that stands before the server."""
        return self.url.replace(f":{self.port}/", f":{port}/")

    def client_command(self) -> list[str | Path]:
        """Returns a command that reads statements from standard input and stops at the first error."""
        raise NotImplementedError

    def execute(self, sql: str) -> str:
        """Runs statements in one session. Returns their rows as lines, with tabs between the cells."""
        return run(self.client_command(), sql).removesuffix("\n")

    def log(self) -> str:
        """Returns every statement so far, as the server logged it."""
        return (self.folder / "statements.log").read_text(errors="replace")


class Postgres(Server):
    scheme = "postgresql"

    def client_command(self) -> list[str | Path]:
        options = ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--field-separator=\t"]
        return [self.client, *options, "--set=ON_ERROR_STOP=1", f"{self.url}?client_encoding=UTF8"]


class Mysql(Server):
    scheme = "mysql"

    @property
    def is_mariadb(self) -> bool:
        return self.client.name == "mariadb"

    @property
    def socket(self) -> Path:
        return self.folder / "socket"

    def client_command(self) -> list[str | Path]:
        login = [f"--socket={self.socket}", "--user=root", f"--database={self.database}"]
        options = ["--batch", "--raw", "--skip-column-names", "--default-character-set=utf8mb4", "--local-infile"]
        return [self.client, "--no-defaults", *login, *options]


@contextmanager
def scratch_folder(name: str) -> Iterator[Path]:
    # The folder is not under TMPDIR, which may be too long for a socket's path or closed to other users.
    folder = Path(tempfile.mkdtemp(prefix=f"tieout-{name}-", dir="/tmp"))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def serving(server: Server, command: Sequence[str | Path], stop_signal: str, **options: Any) -> Iterator[None]:
    keeper = ["sh", "-c", KEEPER, "sh", server.folder, stop_signal, *command]
    options |= {"env": neutral_environment(), "start_new_session": True, "stdin": subprocess.PIPE}
    with (
        (server.folder / "output.log").open("a+", errors="replace") as output,
        subprocess.Popen(keeper, stdout=output, stderr=output, **options) as process,
    ):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                server.execute("SELECT 1")
                break
            except RuntimeError as error:
                if process.poll() is not None or time.monotonic() > deadline:
                    output.seek(0)
                    raise RuntimeError(f"the {server.scheme} server did not start:\n{output.read()}") from error
                time.sleep(0.1)
        yield


def copy_postgres(prefix: Path, copy: Path) -> None:
    """Copies what the server needs of its environment, which may lie in a home folder that is closed to others."""
    programs = [prefix / "bin/postgres", prefix / "bin/initdb"]
    receiver = prefix / "lib/libpqwalreceiver.so"
    linked = (Path(os.path.normpath(path)) for path in re.findall(r"=> (/.+) \(0x", run(["ldd", *programs, receiver])))
    files = {*programs, receiver, *(path for path in linked if path.is_relative_to(prefix))}
    files |= {module for module in prefix.glob("lib/*.so") if not module.name.startswith("lib")}
    for pattern in ("*", "extension/*", "timezonesets/*", "tsearch_data/*", "zoneinfo/**/*"):
        files |= set(filter(Path.is_file, prefix.glob(f"share/{pattern}")))
    for file in files:
        target = copy / file.relative_to(prefix)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)
    # The paths in the programs are replaced as conda does when it installs, in the room that it leaves after them.
    for program in (copy / "bin").iterdir():
        code = program.read_bytes()
        for part in ("lib", "share", "share/zoneinfo"):
            old, new = os.fsencode(prefix / part), os.fsencode(copy / part)
            room = max(len(old), len(new)) + 1
            code = code.replace(old.ljust(room, b"\0"), new.ljust(room, b"\0"))
        program.write_bytes(code)


@contextmanager
def start_postgres(*settings: str) -> Iterator[Postgres]:
    """Starts a server. Each of `settings` is NAME=VALUE, and overrides the defaults that keep it small and quick."""
    program = shutil.which("postgres")
    if program is None:
        raise RuntimeError("postgres is not on PATH; run this through ./dev")
    prefix = Path(program).resolve().parents[1]
    with scratch_folder("postgres") as folder:
        server = Postgres(folder, free_port(), prefix / "bin/psql")
        (folder / "data").mkdir()
        (folder / "password").write_text(server.password)
        (folder / "statements.log").symlink_to("output.log")
        options: dict[str, Any] = {"cwd": folder / "data"}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            copy_postgres(prefix, folder)
            prefix = folder
            run(["chown", "-hR", f"{NOBODY}:{NOBODY}", folder])
            options |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        login = [f"--username={server.user}", f"--pwfile={folder}/password", "--auth=scram-sha-256"]
        initdb: list[str | Path] = [
            prefix / "bin/initdb",
            *login,
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
            folder / "data",
        ]
        run(initdb, env=neutral_environment() | {"TZ": "UTC"}, **options)
        postgres: list[str | Path] = [prefix / "bin/postgres", "-D", folder / "data"]
        run([postgres[0], "--single", *postgres[1:], "-F", "postgres"], f"CREATE DATABASE {server.database}", **options)
        address = ["listen_addresses=127.0.0.1", f"port={server.port}", f"unix_socket_directories={folder}"]
        quick = ["fsync=off", "full_page_writes=off", "wal_level=minimal", "max_wal_senders=0", "autovacuum=off"]
        small = ["shared_buffers=32MB", "max_connections=40", "jit=off", "log_statement=all"]
        # Version 18 would start workers for its reads.
        small += ["io_method=sync"] if " 18." in run([postgres[0], "--version"]) else []
        # An immediate shutdown, unlike a kill, still frees the shared memory.
        with serving(
            server, [*postgres, *(f"--{each}" for each in (*address, *quick, *small, *settings))], "QUIT", **options
        ):
            yield server


@contextmanager
def start_mysql(*settings: str) -> Iterator[Mysql]:
    """Starts a server. Each of `settings` is NAME=VALUE, and overrides the defaults that keep it small and quick."""
    if "TIEOUT_MYSQL_PREFIX" not in os.environ:
        raise RuntimeError("TIEOUT_MYSQL_PREFIX is not set; run this through ./dev")
    prefix = Path(os.environ["TIEOUT_MYSQL_PREFIX"])
    mariadbd = next(prefix.glob("*bin/mariadbd"), None)
    with scratch_folder("mysql") as folder:
        server = Mysql(folder, free_port(), prefix / ("bin/mariadb" if mariadbd else "bin/mysql"))
        common = ["--no-defaults", f"--basedir={prefix}", f"--datadir={folder}/data", f"--tmpdir={folder}"]
        common += ["--user=root"] if os.geteuid() == 0 else []
        common += ["--innodb-buffer-pool-size=32M", "--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=OFF"]
        common += ["--skip-log-bin", "--performance-schema=OFF", "--innodb-use-native-aio=OFF"]
        if mariadbd:
            common += ["--innodb-log-file-size=16M"]
            installer = next(prefix.glob("*/mariadb-install-db"))
            run([installer, *common, "--auth-root-authentication-method=normal", "--skip-test-db"])
        else:
            common += ["--innodb-redo-log-capacity=16M", "--innodb-flush-method=nosync", "--mysqlx=OFF"]
            run([prefix / "bin/mysqld", *common, "--initialize-insecure"])
        account = f"{server.user}@'127.0.0.1'"
        (folder / "start.sql").write_text(
            # Root has no password, and so must be left with only the socket, which is in a closed folder.
            "DROP USER IF EXISTS root@'127.0.0.1', root@'::1';\n"
            f"CREATE USER {account} IDENTIFIED BY '{server.password}';\n"
            f"GRANT ALL ON *.* TO {account};\n"
            f"CREATE DATABASE {server.database} CHARACTER SET utf8mb4;\n"
        )
        address = ["bind-address=127.0.0.1", f"port={server.port}", f"socket={server.socket}", "skip-name-resolve"]
        files = [f"init-file={folder}/start.sql", "general-log=ON", f"general-log-file={folder}/statements.log"]
        files += [f"secure-file-priv={folder}"]
        chosen = (f"--{each}" for each in (*address, *files, "local-infile=ON", *settings))
        with serving(server, [mariadbd or prefix / "bin/mysqld", *common, *chosen], "KILL"):
            yield server

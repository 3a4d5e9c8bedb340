"""A real S3 server on loopback, for tests and benchmarks."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pyarrow import fs

START_SECONDS = 180
ACCESS_KEY = "tieout-tests"
SECRET_KEY = "a-secret-of-the-tests"
# Without these, the AWS library would query the instance metadata service and read the user's own files.
CONFINED = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_REGION": "us-east-1",
    "AWS_ACCESS_KEY_ID": ACCESS_KEY,
    "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
}


def leads_elsewhere(variable: str) -> bool:
    return variable.startswith(("AWS_", "MINIO_")) or variable.lower().endswith("_proxy")


def confine(variables: Mapping[str, str], endpoint: str) -> dict[str, str]:
    """Returns an environment in which S3 code reaches `endpoint` and nothing else."""
    kept = {name: value for name, value in variables.items() if not leads_elsewhere(name)}
    return kept | CONFINED | {"AWS_ENDPOINT_URL": endpoint}


def client_of(endpoint: str) -> fs.S3FileSystem:
    """The process's own environment must be confined first."""
    keys = {"access_key": ACCESS_KEY, "secret_key": SECRET_KEY, "region": "us-east-1"}
    return fs.S3FileSystem(endpoint_override=endpoint, allow_bucket_creation=True, allow_delayed_open=True, **keys)


def await_start(server: subprocess.Popen[bytes], port: int, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while f"API: http://127.0.0.1:{port}" not in log.read_text():
        assert server.poll() is None, log.read_text()
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.05)


@contextmanager
def start_minio(folder: Path) -> Iterator[str]:
    """Yields the server's URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    endpoint = f"http://127.0.0.1:{port}"
    settings = confine(os.environ, endpoint) | {
        "HOME": str(folder),
        "MINIO_ROOT_USER": ACCESS_KEY,
        "MINIO_ROOT_PASSWORD": SECRET_KEY,
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
        "MINIO_CALLHOME_ENABLE": "off",
    }
    # With --pdeathsig the server dies with its parent, even if that is killed.
    command = ["setpriv", "--pdeathsig", "KILL", "minio", "server", "--address", f"127.0.0.1:{port}", f"{folder}/data"]
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(command, env=settings, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as server,
    ):
        try:
            await_start(server, port, folder / "log")
            yield endpoint
        finally:
            server.kill()

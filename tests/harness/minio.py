"""A real S3 server on loopback. A test module imports the fixtures; the server starts when the first test asks."""

import os
import socket
import subprocess
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from pyarrow import fs

from harness.binary import PATIENCE_SECONDS, environment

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


def confined_environment(endpoint: str, **overrides: str) -> dict[str, str]:
    """Returns an environment in which S3 code reaches `endpoint` and nothing else."""
    kept = {name: value for name, value in environment().items() if not leads_elsewhere(name)}
    return kept | CONFINED | {"AWS_ENDPOINT_URL": endpoint} | overrides


@dataclass(frozen=True)
class Bucket:
    name: str
    endpoint: str
    client: fs.S3FileSystem

    def url(self, key: str) -> str:
        return f"s3://{self.name}/{key}"

    def environment(self, **overrides: str) -> dict[str, str]:
        return confined_environment(self.endpoint, **overrides)

    def put(self, key: str, content: bytes) -> None:
        with self.client.open_output_stream(f"{self.name}/{key}", compression=None) as stream:
            stream.write(content)

    def upload(self, folder: Path, prefix: str) -> None:
        for path in folder.rglob("*"):
            if path.is_file():
                self.put(f"{prefix}/{path.relative_to(folder)}", path.read_bytes())


def await_start(server: subprocess.Popen[bytes], port: int, log: Path) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while f"API: http://127.0.0.1:{port}" not in log.read_text():
        assert server.poll() is None, log.read_text()
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.05)


@pytest.fixture(scope="session")
def minio(tmp_path_factory: pytest.TempPathFactory) -> Iterator[tuple[str, fs.S3FileSystem]]:
    folder = tmp_path_factory.mktemp("minio")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    endpoint = f"http://127.0.0.1:{port}"
    settings = confined_environment(
        endpoint,
        HOME=str(folder),
        MINIO_ROOT_USER=ACCESS_KEY,
        MINIO_ROOT_PASSWORD=SECRET_KEY,
        MINIO_UPDATE="off",
        MINIO_BROWSER="off",
        MINIO_CALLHOME_ENABLE="off",
    )
    # With --pdeathsig the server dies with its parent, even if pytest is killed.
    command = [
        "setpriv",
        "--pdeathsig",
        "KILL",
        "minio",
        "server",
        "--address",
        f"127.0.0.1:{port}",
        str(folder / "data"),
    ]
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(command, env=settings, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        try:
            await_start(server, port, folder / "log")
            for name in filter(leads_elsewhere, list(os.environ)):
                patch.delenv(name)
            for name, value in (CONFINED | {"AWS_ENDPOINT_URL": endpoint}).items():
                patch.setenv(name, value)
            keys = {"access_key": ACCESS_KEY, "secret_key": SECRET_KEY, "region": "us-east-1"}
            yield (
                endpoint,
                fs.S3FileSystem(
                    endpoint_override=endpoint, allow_bucket_creation=True, allow_delayed_open=True, **keys
                ),
            )
        finally:
            server.kill()


@pytest.fixture
def bucket(minio: tuple[str, fs.S3FileSystem]) -> Bucket:
    """Creates an empty bucket."""
    made = Bucket(f"test-{uuid.uuid4().hex[:12]}", *minio)
    made.client.create_dir(made.name)
    return made

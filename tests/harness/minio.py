"""Buckets on a real S3 server. A test module imports the fixtures; the server starts when the first test asks."""

import os
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest
from pyarrow import fs

from harness.binary import environment
from minio_server import client_of, confine, start_minio


def confined_environment(endpoint: str, **overrides: str) -> dict[str, str]:
    return confine(environment(), endpoint) | overrides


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


@pytest.fixture(scope="session")
def minio(tmp_path_factory: pytest.TempPathFactory) -> Iterator[tuple[str, fs.S3FileSystem]]:
    with start_minio(tmp_path_factory.mktemp("minio")) as endpoint:
        with patch.dict(os.environ, confine(os.environ, endpoint), clear=True):
            client = client_of(endpoint)
        yield endpoint, client


@pytest.fixture
def bucket(minio: tuple[str, fs.S3FileSystem]) -> Bucket:
    """Creates an empty bucket."""
    made = Bucket(f"test-{uuid.uuid4().hex[:12]}", *minio)
    made.client.create_dir(made.name)
    return made

"""Real database servers, each started when a test first asks for it. Tests share them, so table names must differ."""

from collections.abc import Iterator

import pytest

from database_servers import Mysql, Postgres, start_mysql, start_postgres

__all__ = ["Mysql", "Postgres", "mysql", "postgres"]


@pytest.fixture(scope="session")
def postgres() -> Iterator[Postgres]:
    with start_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def mysql() -> Iterator[Mysql]:
    with start_mysql() as server:
        yield server

"""A Spark cluster on loopback, with two real executor processes of one core and 1 GB each."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession


@contextmanager
def local_cluster(folder: Path, **settings: str) -> Iterator[SparkSession]:
    # The workers write into Spark's home folder, so the cluster gets a home of its own.
    home = folder / "home"
    home.mkdir(parents=True)
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(Path(pyspark.__file__).parent / part)
    variables = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
    }
    os.environ.update(variables)
    defaults = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.local.dir": str(folder / "local"),
        "spark.log.level": "OFF",
        # TCP on loopback can stall for good when a Python worker and its executor both have full buffers.
        "spark.python.unix.domain.socket.enabled": "true",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    builder = SparkSession.Builder().master("local-cluster[2,1,1024]")
    session = builder.config(map={**defaults, **settings}).getOrCreate()
    try:
        yield session
    finally:
        session.stop()

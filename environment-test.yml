# What the tests, the linters and the benchmarks add to environment.yml. ./dev installs it.
name: tieout
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gtest=1.18
  - clang-tools=22.1.0
  - clang-22=22.1.0 # clang-tidy takes its built-in headers from here.
  - shellcheck=0.11
  - python=3.12
  - nanobind=2.12
  - pyarrow=25.0
  - pandas=3.0
  - numpy=2.5
  - polars=1.44
  - python-duckdb=1.5
  - pyyaml=6.0
  - types-pyyaml=6.0
  - pytest=9.1
  - pytest-xdist=3.8
  - ruff=0.16
  - mypy=1.20
  - jsonschema=4.26
  # Real servers, and other writers of the formats that tieout reads.
  - postgresql=18
  - minio-server=2025.01
  - deltalake=1.5
  - fastavro=1.12
  - cramjam=2.11 # Snappy, for fastavro.
  - zstandard=0.25 # Likewise.
  - openpyxl=3.1
  - xlsxwriter=3.2
  # Repair scripts are run by real clients, or else parsed.
  - duckdb-cli=1.5
  - sqlglot=28.10
  # Spark is the oracle for expressions.
  - pyspark=4.1
  - openjdk=17.0

# `./dev generate` writes this file from src/options/option_table.cc.
"""Types of the keywords. Each means what the flag of the same name does, and None is the same as leaving it out."""

import os
from collections.abc import Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Literal, TypedDict
from zoneinfo import ZoneInfo

#: One name, or several. A comma is part of a name.
Names = str | Sequence[str]
FilePath = str | os.PathLike[str]
#: A number or a string, such as 0.01, "10%", "25ms" or "4GB", or a timedelta.
Amount = int | float | Decimal | timedelta | str
#: A name such as "number", or a Python type such as int.
TypeName = str | type
#: An amount for every column of its kind, or amounts by column, or a list of both.
Tolerance = Amount | Mapping[str, Amount] | Sequence[Amount | Mapping[str, Amount]]


class Limits(TypedDict, total=False):
    threads: int | None
    memory_limit: Amount | None
    temp_dir: FilePath | None
    #: True draws a bar on stderr, if that is a terminal.
    progress: bool


class Reports(TypedDict, total=False):
    json: FilePath | None
    html: FilePath | None
    markdown: FilePath | None
    junit: FilePath | None


class RunOptions(Limits, Reports, total=False):
    """All keywords of `tieout.run`."""

    select: Names | None
    timeout: Amount | None
    jobs: int | None
    store: FilePath | None
    no_store: bool
    require_coverage: bool
    server_checks: bool
    no_webhook: bool


class ReadOptions(Limits, total=False):
    """How the tables are read. An option for one side wins over that for both."""

    #: Reports call a table that is in memory by this name.
    left_name: str | None
    right_name: str | None
    format: str | None
    left_format: str | None
    right_format: str | None
    dialect: Literal["mysql", "postgres-text", "hive", "spark", "snowflake", "redshift", "bcp", "sqlcmd"] | None
    left_dialect: Literal["mysql", "postgres-text", "hive", "spark", "snowflake", "redshift", "bcp", "sqlcmd"] | None
    right_dialect: Literal["mysql", "postgres-text", "hive", "spark", "snowflake", "redshift", "bcp", "sqlcmd"] | None
    delimiter: str | None
    left_delimiter: str | None
    right_delimiter: str | None
    quote: str | None
    left_quote: str | None
    right_quote: str | None
    escape: str | None
    left_escape: str | None
    right_escape: str | None
    encoding: str | None
    left_encoding: str | None
    right_encoding: str | None
    sheet: Amount | None
    left_sheet: Amount | None
    right_sheet: Amount | None
    follow_paths: bool
    left_follow_paths: bool
    right_follow_paths: bool
    skip_rows: Amount | None
    left_skip_rows: Amount | None
    right_skip_rows: Amount | None
    skip_last_rows: Amount | None
    left_skip_last_rows: Amount | None
    right_skip_last_rows: Amount | None
    no_header: bool
    left_no_header: bool
    right_no_header: bool
    header: Names | None
    left_header: Names | None
    right_header: Names | None
    no_trim: bool
    left_no_trim: bool
    right_no_trim: bool
    date_format: str | None
    left_date_format: str | None
    right_date_format: str | None
    decimal_comma: bool
    left_decimal_comma: bool
    right_decimal_comma: bool
    decimal_point: bool
    left_decimal_point: bool
    right_decimal_point: bool
    null: Names | None
    left_null: Names | None
    right_null: Names | None
    quoted_empty_is_text: bool
    left_quoted_empty_is_text: bool
    right_quoted_empty_is_text: bool
    timezone: str | ZoneInfo | None
    left_timezone: str | ZoneInfo | None
    right_timezone: str | ZoneInfo | None


class DiffOptions(ReadOptions, Reports, total=False):
    """All keywords of `tieout.diff`."""

    key: Names | None
    by_position: bool
    distinct: bool
    duplicates: Literal["match", "ignore", "error"] | None
    where: str | None
    left_where: str | None
    right_where: str | None
    columns: Names | None
    ignore: Names | None
    passthrough: Names | None
    rename: Mapping[str, str] | None
    match_names: bool
    left_set: Mapping[str, str] | None
    right_set: Mapping[str, str] | None
    type: Mapping[str, TypeName] | None
    all_text: bool
    tolerance: Tolerance | None
    ignore_whitespace: bool | Names | None
    ignore_case: bool | Names | None
    ignore_unicode_form: bool | Names | None
    only: Names | None
    allow: Amount | None
    accepted: FilePath | None
    strict_types: bool
    verify: bool
    checksums: bool
    recheck: str | None
    explain: bool
    samples: int | None
    by: str | None
    profile: bool
    mask: Names | None
    export: FilePath | None
    export_cells: FilePath | None
    export_raw: bool
    sql: FilePath | None
    sql_dialect: (
        Literal["postgresql", "mysql", "sqlite", "duckdb", "spark", "snowflake", "bigquery", "sqlserver"] | None
    )
    sql_table: str | None
    sql_fixes: Literal["left", "right"] | None
    write_accepted: FilePath | None
    #: False saves the time and space that `Result.differences` takes.
    keep_rows: bool

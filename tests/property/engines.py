"""Two ways to run a diff: the binary, and the Python module, which is far quicker to call."""

import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from database_servers import Postgres
from harness.binary import Tieout, assert_refused
from property.pair import SIDES
from property.sources import Location

# An answer is the JSON result, or the error message if the diff was refused.
Answer = dict[str, Any] | str


@dataclass(frozen=True)
class Call:
    folder: Path
    locations: list[Location]
    options: dict[str, Any]
    tuning: str

    def arguments(self) -> list[str]:
        """Returns the command line for this call. A table that is in memory is first written to a file."""
        words = ["diff"]
        for side, location in zip(SIDES, self.locations, strict=True):
            if isinstance(location, pa.Table):
                with pa.ipc.new_stream(path := str(self.folder / f"{side}.arrows"), location.schema) as writer:
                    writer.write_table(location)
            words.append(path if isinstance(location, pa.Table) else str(location))
        for name, value in self.options.items():
            flag = "--" + name.replace("_", "-")
            match value:
                case True:
                    words.append(flag)
                case dict():
                    words += [f"{flag}={column}={setting}" for column, setting in value.items()]
                case list():
                    words += [f"{flag}={each}" for each in (value if name == "tolerance" else [",".join(value)])]
                case _:
                    words.append(f"{flag}={value}")
        return [*words, "--json", "-"]

    def command(self) -> str:
        return f"TIEOUT_TUNING={self.tuning} ./dev run {shlex.join(self.arguments())}".replace(Postgres.password, "***")


def ask_binary(call: Call) -> Answer:
    outcome = Tieout(call.folder).run(*call.arguments(), tuning=call.tuning)
    if outcome.returncode not in (0, 1):
        assert_refused(outcome)
        return outcome.stderr
    result = json.loads(outcome.stdout)
    assert outcome.returncode == (0 if result["equal"] else 1)
    return result


def ask_module(call: Call) -> Answer:
    import tieout  # The module is not built under a sanitizer.

    os.environ["TIEOUT_TUNING"] = call.tuning
    try:
        return tieout.diff(*call.locations, keep_rows=False, **call.options).to_dict()
    except tieout.Error as error:
        return str(error)

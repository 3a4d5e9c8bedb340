"""Messages name options as `"name"_option`, which the compiler cannot hold against the option table."""

import re

from harness.binary import ROOT

SOURCES = {
    path: path.read_text(encoding="utf-8")
    for path in (ROOT / "src").rglob("*.cc")
    if "cli" not in path.relative_to(ROOT).parts
}


def test_every_option_that_a_message_names_exists(tieout):
    manual = tieout.run("manual").stdout.replace("\\-", "-")
    flags = set(re.findall(r"--(?:left-|right-)?([a-z][a-z-]*)", manual))
    named = {name for text in SOURCES.values() for name in re.findall(r'"([^"]*)"_option', text)}
    assert len(named) > 40
    assert named <= flags


def test_no_message_spells_a_flag_itself():
    literal = re.compile(r'^(?!\s*//).*"[^"\n]*--[a-z][^"\n]*"', re.MULTILINE)
    # That file tells how to call other programs.
    texts = [text for path, text in SOURCES.items() if path.name != "script_syntax.cc"]
    assert [line for text in texts for line in literal.findall(text)] == []

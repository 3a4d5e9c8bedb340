class Error(Exception):
    """Reports trouble with an input or output, never a difference. The message names the place and the fix."""

    __module__ = "tieout"


class OptionError(Error, ValueError):
    """The options are malformed, contradict each other, or do not fit the tables' columns."""

    __module__ = "tieout"


class SuiteError(Error):
    """A suite cannot be loaded. The message has a line for each of its faults."""

    __module__ = "tieout"


class InternalError(Error):
    """Reports a fault in tieout itself."""

    __module__ = "tieout"

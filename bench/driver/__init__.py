"""The benchmark driver: `engines` run things, `groups` turn the runs into rows of a report."""


class BenchError(Exception):
    """A failure that the user can act on, printed without a traceback."""

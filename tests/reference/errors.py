"""The failures that are reported in one line."""


class Failure(Exception):
    """A reference value cannot be given."""


class Unsupported(Failure):
    """The input is outside a solver's limits."""


class Unsettled(Failure):
    """The precision does not suffice to decide a value."""

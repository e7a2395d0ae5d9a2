"""The one kind of error that is the user's to mend."""


class TablekeepError(ValueError):
    """Its message is a plain sentence that names the cause, fit to show as it is."""

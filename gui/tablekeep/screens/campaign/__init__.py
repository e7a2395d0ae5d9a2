"""The Campaign screen shows the party, the calendar and the encounters."""

"""Ranks a game's options by playing the same parties with each of them in turn."""

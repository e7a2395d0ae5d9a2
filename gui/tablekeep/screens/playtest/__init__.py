"""The playtest, under Homebrew and in its editor."""

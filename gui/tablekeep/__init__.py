"""The Tablekeep window and command line."""

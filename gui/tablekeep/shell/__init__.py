"""The main window and the desktop habits around the screens."""

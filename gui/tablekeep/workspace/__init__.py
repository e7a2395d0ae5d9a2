"""The open library, as every screen sees it."""

from tablekeep.workspace.notices import Notice
from tablekeep.workspace.workspace import Workspace

__all__ = ["Notice", "Workspace"]

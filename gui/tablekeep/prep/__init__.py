"""The campaign, foes and encounters screens."""

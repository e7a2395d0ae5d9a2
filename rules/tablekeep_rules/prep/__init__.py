"""Campaigns, foes and encounters."""

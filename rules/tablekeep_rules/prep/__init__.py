"""Campaigns, encounters and the simulator."""

"""Treasure: the card that shows it, and the form that hands it out."""

"""Plays an encounter many times on the tracker's own engine, to say how it will go."""

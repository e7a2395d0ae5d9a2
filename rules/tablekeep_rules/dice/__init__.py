"""One language for dice and formulas: its syntax, its values and its exact odds."""

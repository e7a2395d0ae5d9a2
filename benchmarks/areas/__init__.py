"""One module for each area of the app; `python -m benchmarks` finds them by itself."""

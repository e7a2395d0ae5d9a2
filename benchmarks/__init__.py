"""Speed against its targets, as ratios within one run.

Each module in `areas` has `measure(b) -> Iterable[Figure]`, where `b` is B in seconds: the time
that a whole process takes to show a bare Qt window.
"""

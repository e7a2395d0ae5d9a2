"""The Tablekeep window and command line."""

import gc

# Starting makes many objects that all live on. Searching them for cycles took a fifth of its time.
gc.set_threshold(50_000)

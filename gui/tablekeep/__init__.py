"""The Tablekeep window and command line."""

import atexit
import gc
import os

# Starting makes many objects that all live on. Searching them for cycles took a fifth of its time.
gc.set_threshold(50_000)
# Searching them again on the way out took a quarter of a short command's.
atexit.register(gc.freeze)
# pydantic would otherwise read the metadata of every installed package, looking for plug-ins.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")

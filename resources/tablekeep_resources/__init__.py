"""The built-in packs, sample campaigns and icons."""

from pathlib import Path

ROOT = Path(__file__).parent

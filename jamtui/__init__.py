"""A terminal co-pilot for TidalCycles."""

__version__ = "0.1.0"

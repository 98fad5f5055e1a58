"""The `jam_*` instruments. Only `catalogue` and `loader` are light enough to import anywhere."""

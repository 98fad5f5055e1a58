"""Tidal's mini-notation and expressions: parse, query, highlight. Exact time, no I/O."""

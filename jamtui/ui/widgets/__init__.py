"""The parts of a screen. Each shows plain values, and knows nothing of the engine."""

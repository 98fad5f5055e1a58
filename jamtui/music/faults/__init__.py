"""Counting the mistakes and the dullness in parts that are played together."""

from jamtui.music.faults.count import find_faults
from jamtui.music.faults.parts import WEIGHTS, Fault, Frame, Note, Part, fault_count

__all__ = ["WEIGHTS", "Fault", "Frame", "Note", "Part", "fault_count", "find_faults"]

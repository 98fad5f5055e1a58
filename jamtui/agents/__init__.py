"""The Director, Performer, Judge and Narrator, their built-in twins and model providers."""

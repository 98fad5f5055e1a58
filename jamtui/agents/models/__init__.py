"""The agents that run on a model. Nothing imports these until a model is chosen."""

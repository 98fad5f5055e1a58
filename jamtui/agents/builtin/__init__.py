"""The agents that need no model. They take over whenever one is late, wrong or absent."""

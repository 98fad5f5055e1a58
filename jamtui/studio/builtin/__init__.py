"""The band's members as they are with no model."""

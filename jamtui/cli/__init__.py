"""One small module per command, imported only when called."""

"""Theory, the program and its moves, styles, the mix and the arc of a track."""

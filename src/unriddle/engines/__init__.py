"""General algorithms. They know no puzzle, and are meant for your own problems too."""

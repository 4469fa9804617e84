"""What a Maze keeps between questions, to answer them sooner."""

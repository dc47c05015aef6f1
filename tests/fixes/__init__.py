"""Types each kind of fix into a faulty loop, and runs it in each language."""

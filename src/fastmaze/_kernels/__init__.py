"""The compiled algorithms, one a file. They trust their input: `_check` has seen it."""

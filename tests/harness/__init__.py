"""What the tests share: running the binary, its modes, and the case format."""

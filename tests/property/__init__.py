"""Random pairs of tables, and a naive diff to hold the engine against."""

"""Random pairs of tables, and a naive diff to check the engine against."""

"""Expressions to check against Spark, the table they run on, and Spark's answers."""

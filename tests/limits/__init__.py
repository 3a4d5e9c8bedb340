"""Tests each documented limit with inputs just below it and far beyond it."""

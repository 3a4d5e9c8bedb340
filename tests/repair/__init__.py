"""Repair scripts and accepted rows."""

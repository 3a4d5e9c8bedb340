"""What a diff tells beyond its counts: causes, groups, the profile, exports, reports and `assert`."""

# The wheel's module for Python 3.11 is built with this, since the stable ABI that nanobind needs begins with 3.12.
name: tieout-python311
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - nanobind=2.12

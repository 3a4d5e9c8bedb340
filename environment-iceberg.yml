# PyIceberg, which writes and reads tables for the tests. It needs a newer Python than environment-test.yml has, so
# ./dev installs it apart.
name: tieout-iceberg
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pyiceberg=0.11
  - pyarrow=25.0
  - sqlalchemy=2

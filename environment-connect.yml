# A client of Spark Connect, for the tests. Its gRPC needs an older Arrow than tieout's, so ./dev installs it apart.
name: tieout-connect
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pyspark=4.1
  - grpcio-status=1.78
  - googleapis-common-protos=1.75
  - zstandard=0.25
  - pytest=9.1
  - pytest-xdist=3.8
  - pyyaml=6.0

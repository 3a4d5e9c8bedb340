# What building and running tieout needs. ./dev installs it.
name: tieout
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=14.4
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - pkg-config=0.29
  - libarrow=25.0
  - libparquet=25.0
  - cli11=2.7
  - fmt=12.2
  - nlohmann_json=3.12
  - xxhash=0.8
  - libhwy=1.4
  - libutf8proc=2.11
  - re2=2025.11
  - gmp=6.3
  - tzdata>=2026a # A floor, not a pin: newer zone rules are always the better ones.

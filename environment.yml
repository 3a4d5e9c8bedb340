# What building and running tieout needs. ./dev installs it.
name: tieout
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=14.4
  - sysroot_linux-64=2.28 # The oldest glibc that the packages run on.
  - patchelf=0.19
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
  - libpq=18
  - mariadb-connector-c=3.4
  - libsqlite=3.54
  - libadbc-driver-manager=1.10
  - libduckdb=1.5 # Loaded at run time, for DuckDB files.
  - simdjson=4.6
  - libzip=1.12
  - expat=2.8
  - uchardet=0.0.8
  - libiconv=1.18
  - yaml-cpp=0.8
  - libcurl=8
  - openssl=3
  - croaring=4.7
  - isa-l=2.32
  - cpp-httplib=0.43
  - tzdata>=2026a # A floor, not a pin: newer zone rules are always the better ones.

# The conda package: the program, the C++ library and the Python module.
#   rattler-build build --recipe recipe --channel conda-forge
package:
  name: tieout
  version: 0.1.0

source:
  path: ..

build:
  script:
    - cmake -S . -B build -G Ninja ${CMAKE_ARGS} -DTIEOUT_PYTHON=ON -DPython_EXECUTABLE="${PYTHON}"
    - cmake --build build --parallel "${CPU_COUNT}"
    - cmake --install build

requirements:
  build:
    - gxx_linux-64 14.*
    - cmake
    - ninja
    - pkg-config
  # Those of environment.yml. All but those repeated under `run` add themselves to what is needed at run time.
  host:
    - libarrow 25.0.*
    - libparquet 25.0.*
    - cli11 2.7.*
    - fmt 12.2.*
    - nlohmann_json 3.12.*
    - xxhash 0.8.*
    - libhwy 1.4.*
    - libutf8proc 2.11.*
    - re2 2025.11.*
    - gmp 6.3.*
    - libpq 18.*
    - mariadb-connector-c 3.4.*
    - libsqlite 3.54.*
    - libadbc-driver-manager 1.10.*
    - simdjson 4.6.*
    - libzip 1.12.*
    - expat 2.8.*
    - uchardet 0.0.8.*
    - libiconv 1.18.*
    - yaml-cpp 0.8.*
    - libcurl 8.*
    - openssl 3.*
    - croaring 4.7.*
    - isa-l 2.32.*
    - cpp-httplib 0.43.*
    - python 3.12.*
    - nanobind 2.12.*
  run:
    - python
    - libduckdb 1.5.*
    - tzdata >=2026a
    - ${{ pin_compatible("mariadb-connector-c") }}
    - ${{ pin_compatible("uchardet") }}
  # Compiled in, from their headers.
  ignore_run_exports:
    from_package: [cli11, cpp-httplib, nanobind, xxhash]

tests:
  - python:
      imports: [tieout]
      pip_check: false
  - script:
      - tieout --version

about:
  summary: Tells whether two tables agree, and if not, where and why
  license: Apache-2.0
  license_file: LICENSE

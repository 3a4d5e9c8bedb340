file(GLOB fuzz_sources CONFIGURE_DEPENDS support/*.cc targets/*.cc)
add_library(fuzz_targets OBJECT ${fuzz_sources})
target_include_directories(fuzz_targets PUBLIC . ../src ../include)
target_link_libraries(fuzz_targets PUBLIC fmt::fmt Arrow::arrow_shared PkgConfig::mariadb)

if(NOT TIEOUT_FUZZ)
  target_compile_options(fuzz_targets PRIVATE -O0)
  add_executable(tieout_replay replay.cc)
  target_link_libraries(tieout_replay PRIVATE fuzz_targets tieout tieout_postgres tieout_mysql)
  return()
endif()

# Only the parsers are compiled again, with coverage. The code that they call comes from the release build's library.
set(src ${PROJECT_SOURCE_DIR}/src)
set(patterns
    base/text base/unicode base/url values/* expr/* expr/functions/*
    options/* connectors/formats/arrow/from_arrow connectors/formats/csv/* connectors/formats/json/*
    connectors/formats/parquet/* connectors/formats/text/* connectors/formats/xlsx/* connectors/delta/*
    connectors/formats/arrow/orc_depth connectors/formats/arrow/orc_footer connectors/formats/avro/*
    connectors/iceberg/iceberg_schema connectors/iceberg/manifests connectors/iceberg/table_metadata
    connectors/snapshots/* action/accepted/accepted_line connectors/multi_file/conversion
    connectors/sql/mysql/cell_buffer connectors/sql/mysql/columns
    connectors/sql/postgres/arrays connectors/sql/postgres/row_decoder connectors/sql/postgres/spelling
    checks/check checks/comparators checks/condition checks/datasource checks/keys checks/node checks/suite
    checks/types/* checks/variables checks/yaml_file)
list(TRANSFORM patterns REPLACE ".+" "${src}/\\0.cc")
file(GLOB parser_sources CONFIGURE_DEPENDS ${patterns})
add_library(fuzzed_parsers OBJECT ${parser_sources})
target_compile_options(fuzzed_parsers PRIVATE -fsanitize=fuzzer-no-link)
target_precompile_headers(fuzzed_parsers PRIVATE <algorithm> <filesystem> <functional> <map> <memory> <mutex> <optional>
                          <span> <string> <vector> <fmt/format.h>)
target_link_libraries(fuzzed_parsers PUBLIC tieout_dependencies PkgConfig::mariadb)

add_executable(tieout_fuzz libfuzzer.cc)
target_link_options(tieout_fuzz PRIVATE -fsanitize=fuzzer)
set(built ${PROJECT_SOURCE_DIR}/build/release/lib)
target_link_libraries(tieout_fuzz PRIVATE fuzz_targets fuzzed_parsers ${built}/libtieout.so ${built}/libtieout_postgres.so)

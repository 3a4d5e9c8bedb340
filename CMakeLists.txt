cmake_minimum_required(VERSION 3.25)
project(tieout VERSION 0.1.0 LANGUAGES CXX)

option(TIEOUT_TESTS "Build the unit tests, which need GoogleTest" OFF)
option(TIEOUT_PYTHON "Build the Python module, which needs nanobind" OFF)
option(TIEOUT_UNITY "Compile the files of each folder together, which is several times faster" ON)
option(TIEOUT_LEAN_ARROW "Link to a copy of Arrow that loads no cloud libraries, which needs patchelf" OFF)
option(TIEOUT_FUZZ "Build the fuzzer, which needs clang and a release build" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
# There are no modules, and clang-tidy cannot read the flags that scanning for them adds.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_package(Arrow 25 REQUIRED)
find_package(Parquet 25 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(gmp REQUIRED IMPORTED_TARGET gmpxx)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(databases REQUIRED IMPORTED_TARGET sqlite3 adbc-driver-manager)
pkg_check_modules(formats REQUIRED IMPORTED_TARGET expat libzip uchardet roaring libisal)
pkg_check_modules(crypto REQUIRED IMPORTED_TARGET libcrypto)
# Not find_package, whose target brings in TLS and compression. Neither is used.
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(RE2_LIBRARY re2 REQUIRED)
# Not find_package, which would pair the C library with the header of GNU libiconv.
find_library(ICONV_LIBRARY iconv REQUIRED)

add_compile_options(-Wall -Wextra -Wshadow)

include(cmake/unity.cmake)
if(TIEOUT_LEAN_ARROW)
  include(cmake/lean_arrow.cmake)
endif()

# What the library's sources are compiled and linked with.
add_library(tieout_dependencies INTERFACE)
target_include_directories(tieout_dependencies INTERFACE include src)
target_include_directories(tieout_dependencies SYSTEM INTERFACE ${XXHASH_INCLUDE_DIR} ${HTTPLIB_INCLUDE_DIR})
target_compile_definitions(tieout_dependencies INTERFACE TIEOUT_VERSION="${PROJECT_VERSION}")
# Calls within the library stay direct.
target_compile_options(tieout_dependencies INTERFACE -fno-semantic-interposition -fvisibility-inlines-hidden)
target_link_libraries(
  tieout_dependencies
  INTERFACE fmt::fmt Threads::Threads Arrow::arrow_shared Parquet::parquet_shared hwy::hwy nlohmann_json::nlohmann_json
            PkgConfig::gmp PkgConfig::utf8proc PkgConfig::databases PkgConfig::formats PkgConfig::crypto
            ${ICONV_LIBRARY} simdjson::simdjson yaml-cpp::yaml-cpp ${RE2_LIBRARY} ${CMAKE_DL_LIBS})

# The library has two parts. Rows pass through the hot one. The cold one runs once a table or a request, so there a
# faster build is worth more than faster code.
file(GLOB_RECURSE hot_sources CONFIGURE_DEPENDS src/*.cc)
list(FILTER hot_sources EXCLUDE REGEX "/src/cli/[^/]*$")
# These folders are compiled in cmake/modules.cmake.
list(FILTER hot_sources EXCLUDE REGEX "/src/.*/(azure|curl|mysql|postgres|s3)/[^/]*$")
set(cold_sources ${hot_sources})
set(cold_folders "/src/(advice|api|base/web|checks|connectors/remote|engine|history|options|plan|server)/")
list(FILTER cold_sources INCLUDE REGEX ${cold_folders})
list(FILTER hot_sources EXCLUDE REGEX ${cold_folders})
foreach(part hot cold)
  add_library(tieout_${part} OBJECT ${${part}_sources})
  set_target_properties(tieout_${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(tieout_${part} PRIVATE tieout_dependencies)
  tieout_compile_by_folder(tieout_${part})
endforeach()
target_compile_options(tieout_cold PRIVATE -O0)
# Moving the two halves of a hash or a view as one vector sends them through memory, which stalls on every cell.
target_compile_options(tieout_hot PRIVATE -fno-tree-slp-vectorize)
# xxHash does not compile at -Og, which the sanitizer presets use.
set_source_files_properties(src/values/column_hash.cc PROPERTIES COMPILE_OPTIONS -O3)
# Highway includes these files once for each instruction set.
set_source_files_properties(src/connectors/formats/csv/simd_scan.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB_RECURSE web_files CONFIGURE_DEPENDS web/*)
add_custom_command(
  OUTPUT web_files.cc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/web -DOUTPUT=web_files.cc -P
          ${PROJECT_SOURCE_DIR}/scripts/embed.cmake
  DEPENDS ${web_files} scripts/embed.cmake)
# The hot objects come first, because the linker keeps the first copy of a template that both parts instantiate.
add_library(tieout SHARED $<TARGET_OBJECTS:tieout_hot> $<TARGET_OBJECTS:tieout_cold> web_files.cc)
set_target_properties(tieout PROPERTIES VERSION ${PROJECT_VERSION}
                                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# The libraries compiled into this one must not clash with a user's copies of them.
set(tieout_link_options LINKER:-Bsymbolic-functions LINKER:--no-undefined LINKER:--as-needed
                        LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(tieout PRIVATE ${tieout_link_options})
target_compile_features(tieout PUBLIC cxx_std_20)
target_include_directories(tieout PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(tieout PRIVATE $<BUILD_INTERFACE:tieout_dependencies>)

include(cmake/modules.cmake)

# The library with its own headers, for the project's other targets. scripts/check_includes.py limits their use.
add_library(tieout_inside INTERFACE)
target_include_directories(tieout_inside INTERFACE src)
target_link_libraries(tieout_inside INTERFACE tieout::tieout fmt::fmt Threads::Threads)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cc)
add_executable(tieout_cli ${cli_sources})
set_target_properties(tieout_cli PROPERTIES OUTPUT_NAME tieout EXPORT_NAME cli)
target_link_libraries(tieout_cli PRIVATE tieout_inside CLI11::CLI11 PkgConfig::crypto)
target_compile_options(tieout_cli PRIVATE -O0)
tieout_compile_by_folder(tieout_cli)

# The benchmark compares each diff with the time that this program takes to read the same files.
add_executable(tieout_floor bench/floor.cc)
set_target_properties(tieout_floor PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${TIEOUT_TESTS}>>)
target_link_libraries(tieout_floor PRIVATE tieout_inside Parquet::parquet_shared)

if(TIEOUT_PYTHON)
  add_subdirectory(python)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()

if(TIEOUT_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
  file(GLOB test_sources CONFIGURE_DEPENDS tests/unit/*.cc)
  add_executable(tieout_unit_tests ${test_sources})
  target_link_libraries(tieout_unit_tests PRIVATE tieout_inside Arrow::arrow_shared GTest::gtest_main)
  target_compile_options(tieout_unit_tests PRIVATE -O0)
  add_test(NAME unit COMMAND tieout_unit_tests)
  add_subdirectory(docs/cpp-example)
  # tests/faults preloads it into the tieout that it starts.
  add_library(tieout_fault_injector MODULE tests/faults/injector/failing_calls.cc tests/faults/injector/forking_main.cc)
  target_link_libraries(tieout_fault_injector PRIVATE ${CMAKE_DL_LIBS})
  # tests/sources loads it in place of a warehouse's driver.
  add_library(tieout_relay_driver MODULE tests/sources/relay_driver/relay_driver.cc)
  target_link_libraries(tieout_relay_driver PRIVATE Arrow::arrow_shared)
  target_include_directories(tieout_relay_driver SYSTEM PRIVATE ${databases_INCLUDE_DIRS})
  target_compile_options(tieout_relay_driver PRIVATE -O0)
  # tests/sources/test_odbc_vendors.py has it play the servers that cannot be installed.
  add_library(tieout_scripted_driver MODULE tests/sources/scripted_driver.cc)
  target_link_libraries(tieout_scripted_driver PRIVATE nlohmann_json::nlohmann_json)
endif()
if(TIEOUT_TESTS OR TIEOUT_FUZZ)
  add_subdirectory(fuzz)
endif()

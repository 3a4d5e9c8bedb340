# The modules, which the library loads when a run first needs them; see src/base/module.h.
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(mariadb REQUIRED IMPORTED_TARGET libmariadb)
pkg_check_modules(pq REQUIRED IMPORTED_TARGET libpq)
# Arrow brings these. They are called directly, since its file systems do not say which version of an object they read.
foreach(name aws-cpp-sdk-s3 aws-cpp-sdk-core aws-crt-cpp azure-storage-blobs azure-storage-common azure-identity azure-core)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  string(REGEX MATCH "^[a-z]+" vendor ${name})
  list(APPEND ${vendor}_libraries ${${name}_LIBRARY})
endforeach()

# Whoever links to the library gets the modules built too.
add_library(tieout_with_modules INTERFACE)
add_library(tieout::tieout ALIAS tieout_with_modules)
target_link_libraries(tieout_with_modules INTERFACE tieout)

# add_module(FOLDER LIBRARY...): the module is named after the last part of its folder.
function(add_module folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS src/${folder}/*.cc)
  add_library(tieout_${name} SHARED ${sources})
  target_link_libraries(tieout_${name} PRIVATE tieout tieout_dependencies ${ARGN})
  target_link_options(tieout_${name} PRIVATE ${tieout_link_options})
  set_target_properties(tieout_${name} PROPERTIES INSTALL_RPATH "$ORIGIN")
  tieout_compile_by_folder(tieout_${name})
  add_dependencies(tieout_with_modules tieout_${name})
  set(tieout_modules ${tieout_modules} tieout_${name} PARENT_SCOPE)
endfunction()

add_module(connectors/sql/postgres PkgConfig::pq)
add_module(connectors/sql/mysql PkgConfig::mariadb)
add_module(base/web/curl PkgConfig::curl)
add_module(connectors/remote/s3 ${aws_libraries})
add_module(connectors/remote/azure ${azure_libraries})
foreach(name curl s3 azure)
  target_compile_options(tieout_${name} PRIVATE -O0)
endforeach()

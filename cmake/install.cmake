# The program, the library with its headers and CMake package, the manual page and the completions.
# The Python package is a component of its own; see python/CMakeLists.txt.
set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where libraries are installed")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set_target_properties(tieout_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
install(TARGETS tieout EXPORT tieout INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ${tieout_modules})
install(TARGETS tieout_cli EXPORT tieout)
install(DIRECTORY include/tieout TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tieout)
install(EXPORT tieout NAMESPACE tieout:: FILE tieout-config.cmake DESTINATION ${package_folder})
# A program written against one version works with every later one.
write_basic_package_version_file(tieout-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/tieout-config-version.cmake DESTINATION ${package_folder})

# install_printed(PATH ARGUMENT...): installs what the program prints for these arguments.
function(install_printed path)
  set(file ${PROJECT_BINARY_DIR}/share/${path})
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder})
  add_custom_command(TARGET tieout_cli POST_BUILD COMMAND tieout_cli ${ARGN} > ${file} BYPRODUCTS ${file})
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  install_printed(man/man1/tieout.1 manual)
  install_printed(bash-completion/completions/tieout completion bash)
  install_printed(zsh/site-functions/_tieout completion zsh)
  install_printed(fish/vendor_completions.d/tieout.fish completion fish)
endif()

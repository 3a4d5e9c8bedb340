find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.cc)
# From Python 3.12 on, one module serves all later versions.
nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS ${native_sources})
# Of Arrow it takes only the C header.
target_include_directories(_native SYSTEM PRIVATE $<TARGET_PROPERTY:Arrow::arrow_shared,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(_native PRIVATE tieout::tieout)
tieout_compile_by_folder(_native)
foreach(library nanobind-static nanobind-static-abi3)
  if(TARGET ${library})
    target_compile_options(${library} PRIVATE -w)
  endif()
endforeach()

# In the build tree, a package that links to the sources, for PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/tieout)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB package_entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tieout tieout/*)
list(REMOVE_ITEM package_entries __pycache__)
file(MAKE_DIRECTORY ${package})
foreach(entry IN LISTS package_entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tieout/${entry} ${package}/${entry} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${package}/bin SYMBOLIC)
add_custom_target(python_package DEPENDS _native tieout_cli)

if(SKBUILD)
  # A wheel has no prefix to share, so it carries the library and the program.
  set(destination tieout)
  set_target_properties(_native PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
  set_property(TARGET tieout PROPERTY VERSION)
  set_property(TARGET tieout PROPERTY SOVERSION)
  install(TARGETS tieout ${tieout_modules} LIBRARY DESTINATION tieout/lib COMPONENT python)
  install(TARGETS tieout_cli DESTINATION tieout/bin COMPONENT python)
else()
  set(destination lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/tieout)
  set_target_properties(_native PROPERTIES INSTALL_RPATH "$ORIGIN/../../..")
endif()
install(TARGETS _native DESTINATION ${destination} COMPONENT python)
install(DIRECTORY tieout/ DESTINATION ${destination} COMPONENT python PATTERN __pycache__ EXCLUDE)

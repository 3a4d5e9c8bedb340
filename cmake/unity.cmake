# Compiles the sources of each of a target's folders as one translation unit, so that their headers are parsed and their
# templates instantiated once. Names in anonymous namespaces must therefore differ within a folder.
function(tieout_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TIEOUT_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} name)
    # Clang's analyzer looks into included sources only if the including file has "UnifiedSource" in its name.
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${name})
  endforeach()
endfunction()

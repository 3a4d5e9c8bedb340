# conda-forge's Arrow links to the libraries of three clouds and of OpenTelemetry, and loading them takes most of the
# time of a small diff. tieout calls none of that code, and there is no smaller build of Arrow to be had. So it links to
# a copy that does not ask for them, in which their symbols stand for abort. The copy has another name, so that a
# process may also hold the Arrow of PyArrow.
find_program(PATCHELF patchelf REQUIRED)
set(unused_libraries "^lib(aws-|azure-|google_cloud|opentelemetry_)")
set(unused_symbols "3Aws|5Azure|6google5cloud|13opentelemetry")

function(run_for_lines variable)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE printed OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" printed "${printed}")
  set(${variable} "${printed}" PARENT_SCOPE)
endfunction()

# replace_with_copy(TARGET NAME PATCHELF_ARGUMENT...)
function(replace_with_copy target name)
  get_target_property(original ${target} LOCATION)
  cmake_path(GET original PARENT_PATH original_folder)
  set(copy ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${name})
  if(${original} IS_NEWER_THAN ${copy} OR ${CMAKE_CURRENT_FUNCTION_LIST_FILE} IS_NEWER_THAN ${copy})
    file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    run_for_lines(ignored ${PATCHELF} ${ARGN} --output ${copy}.new ${original})
    run_for_lines(ignored ${PATCHELF} --set-soname ${name} ${copy}.new)
    run_for_lines(ignored ${PATCHELF} --force-rpath --set-rpath "$ORIGIN:${original_folder}" ${copy}.new)
    file(RENAME ${copy}.new ${copy})
  endif()
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION_RELEASE ${copy} IMPORTED_SONAME_RELEASE ${name})
  install(PROGRAMS ${copy} DESTINATION lib)
endfunction()

get_target_property(arrow_file Arrow::arrow_shared LOCATION)
run_for_lines(arrow_name ${PATCHELF} --print-soname ${arrow_file})
run_for_lines(removals ${PATCHELF} --print-needed ${arrow_file})
list(FILTER removals INCLUDE REGEX ${unused_libraries})
list(TRANSFORM removals PREPEND "--remove-needed;")
run_for_lines(symbols ${CMAKE_NM} --dynamic --undefined-only --format=just-symbols ${arrow_file})
list(FILTER symbols INCLUDE REGEX ${unused_symbols})
list(JOIN symbols " abort\n" renamings)
file(WRITE ${PROJECT_BINARY_DIR}/unused_symbols.txt "${renamings} abort\n")

replace_with_copy(Arrow::arrow_shared libtieout_arrow.so ${removals} --rename-dynamic-symbols
                  ${PROJECT_BINARY_DIR}/unused_symbols.txt)
replace_with_copy(Parquet::parquet_shared libtieout_parquet.so --replace-needed ${arrow_name} libtieout_arrow.so)

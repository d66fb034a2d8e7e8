# find_package(gpu-tidy) offers gpu_tidy_add_target.

get_filename_component(GPU_TIDY_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/gpu-tidy" ABSOLUTE)
set(GPU_TIDY_EXECUTABLE "${GPU_TIDY_EXECUTABLE}" CACHE FILEPATH "The gpu-tidy program")

# Lists the .gpu-tidy files above SOURCE in LIST_FILE, which changes only when one comes or goes.
function(_gpu_tidy_watch_configuration source list_file)
  set(files "")
  cmake_path(GET source PARENT_PATH folder)
  while(NOT folder STREQUAL source)
    string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${folder}")
    cmake_path(APPEND pattern .gpu-tidy)
    file(GLOB found CONFIGURE_DEPENDS "${pattern}")
    string(APPEND files "${found}\n")
    set(source "${folder}")
    cmake_path(GET source PARENT_PATH folder)
  endwhile()
  file(CONFIGURE OUTPUT "${list_file}" CONTENT "@files@" @ONLY)
endfunction()

# gpu_tidy_add_target(TARGET [ALL] [OPTIONS option...])
#
# Adds the target TARGET-gpu-tidy, which lints each source of TARGET that has changed, and makes the
# target gpu-tidy depend on it. With ALL, it is part of the default build.
function(gpu_tidy_add_target target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "" "OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT TARGET ${target})
    message(FATAL_ERROR "Usage: gpu_tidy_add_target(TARGET [ALL] [OPTIONS option...]), "
      "after TARGET has been added; got: ${ARGV}")
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)

  # CMake writes its database anew on every run. The copy changes only when a command does.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-gpu-tidy.dir")
  set(database "${folder}/compile_commands.json")
  add_custom_command(OUTPUT "${database}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${CMAKE_BINARY_DIR}/compile_commands.json" "${database}"
    DEPENDS "${CMAKE_BINARY_DIR}/compile_commands.json" COMMENT "" VERBATIM)

  get_target_property(sources ${target} SOURCES)
  get_target_property(source_folder ${target} SOURCE_DIR)
  set(stamps "")
  set(paths "")
  foreach(source IN LISTS sources)
    if(source MATCHES "\\$<")
      message(WARNING "gpu-tidy cannot lint ${source}, which is a generator expression")
    elseif(source MATCHES "\\.(hip|cu|cpp|cc|cxx|C)$")
      get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${source_folder}")
      string(MD5 name "${path}")
      _gpu_tidy_watch_configuration("${path}" "${folder}/${name}.configuration")
      add_custom_command(OUTPUT "${folder}/${name}.stamp"
        COMMAND "${GPU_TIDY_EXECUTABLE}" --quiet -p "${folder}" "--stamp=${folder}/${name}.stamp"
                --report-in=sources ${arg_OPTIONS} "${path}"
        DEPENDS "${path}" "${database}" "${folder}/${name}.configuration" "${GPU_TIDY_EXECUTABLE}"
        DEPFILE "${folder}/${name}.stamp.d"
        COMMENT "Linting ${source}" VERBATIM)
      list(APPEND stamps "${folder}/${name}.stamp")
      list(APPEND paths "${path}")
    endif()
  endforeach()

  # One run over the sources' cached results reports each header's findings once.
  if(paths)
    add_custom_command(OUTPUT "${folder}/headers.stamp"
      COMMAND "${GPU_TIDY_EXECUTABLE}" --quiet -p "${folder}" --report-in=headers ${arg_OPTIONS} ${paths}
      COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/headers.stamp"
      DEPENDS ${stamps}
      COMMENT "Reporting on the headers of ${target}" VERBATIM)
    list(APPEND stamps "${folder}/headers.stamp")
  endif()

  set(all "")
  if(arg_ALL)
    set(all ALL)
  endif()
  add_custom_target(${target}-gpu-tidy ${all} DEPENDS ${stamps})
  if(NOT TARGET gpu-tidy)
    add_custom_target(gpu-tidy)
  endif()
  add_dependencies(gpu-tidy ${target}-gpu-tidy)
endfunction()

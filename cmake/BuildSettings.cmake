# Warnings, and whatever makes the build quicker where it is installed.

# Designated initializers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(GPU_TIDY_WERROR)
  add_compile_options(-Werror)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all)
if(GPU_TIDY_SANITIZE)
  string(REPLACE "-O2" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  add_compile_options(${SANITIZERS})
  add_link_options(${SANITIZERS})
  add_library(sanitizer-options OBJECT test/fuzz/SanitizerOptions.cpp)
  link_libraries($<TARGET_OBJECTS:sanitizer-options>)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Clang blames a deprecated call inside GCC 12's own `std::stable_sort` on its callers.
  add_compile_options(-Wno-deprecated-declarations)
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
  if(EXISTS "${LLVM22_ROOT}/bin/ld.lld")
    add_link_options("--ld-path=${LLVM22_ROOT}/bin/ld.lld")
    # Linux can then keep and map the programs in large pages, which spares each run many faults.
    add_link_options("LINKER:--no-mmap-output-file,-z,max-page-size=0x200000")
  endif()
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env
    "CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime" "${CCACHE}")
endif()

# Makes `name.inc`, a table of the files under `root` that match `glob`, for `target` to include.
function(embed_files target name root glob)
  set(output "${PROJECT_BINARY_DIR}/embedded/${name}.inc")
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${root}/${glob}")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}/${root}" "-DGLOB=${glob}"
            "-DOUTPUT=${output}" -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    DEPENDS ${inputs} "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/embedded")
endfunction()

cmake_minimum_required(VERSION 3.25)
project(gpu-tidy VERSION 0.1.0 LANGUAGES CXX)

option(GPU_TIDY_WERROR "Treat compiler warnings as errors" OFF)
option(GPU_TIDY_CLANGD "Build gpu-clangd" ON)
option(GPU_TIDY_SANITIZE "Build under AddressSanitizer and UBSan" OFF)
option(GPU_TIDY_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# True while a program is linked that needs no library of the machine's.
set(IS_PORTABLE "$<BOOL:$<TARGET_PROPERTY:PORTABLE>>")

include(cmake/FindLLVM22.cmake)
include(cmake/BuildSettings.cmake)
include(cmake/Programs.cmake)
include(cmake/Wraps.cmake)

find_package(yaml-cpp REQUIRED)
find_library(YAML_ARCHIVE libyaml-cpp.a)

# A library of the sources in the folders given after its name. All share one precompiled header.
function(add_part name)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${globs})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${name} PUBLIC llvm22
    "$<IF:$<BOOL:$<TARGET_PROPERTY:STATIC_CXX>>,${YAML_ARCHIVE},yaml-cpp>")
  if(name STREQUAL "gpu-tidy-core")
    target_precompile_headers(${name} PRIVATE cmake/Precompiled.h)
  else()
    target_precompile_headers(${name} REUSE_FROM gpu-tidy-core)
  endif()
endfunction()

add_compile_definitions(GPU_TIDY_VERSION="${PROJECT_VERSION}" GPU_TIDY_LLVM_ROOT="${LLVM22_ROOT}")

# From an AST to findings.
add_part(gpu-tidy-core lib/support lib/target lib/findings lib/analysis lib/program lib/threads
  lib/prove lib/patterns lib/rewrite checks lib/options lib/lint)
target_link_libraries(gpu-tidy-core PUBLIC isl)
embed_files(gpu-tidy-core CheckPages docs/checks "*.md")

# From paths to ASTs, and from findings to output and fixed files.
add_part(gpu-tidy-driver lib/frontend lib/backend lib/measure lib/report lib/driver)
embed_files(gpu-tidy-driver BuiltinHeaders lib/frontend/builtin "*h*")
embed_files(gpu-tidy-driver PageFiles lib/report/page "page.*")
target_link_libraries(gpu-tidy-driver PUBLIC gpu-tidy-core)
set(wrappers ConstantCalls EnumTests Hip5Indices NvccSyntax RecentAttributes SilentChecks
  SkippedIncludes TemplateKeyword)
list(TRANSFORM wrappers REPLACE ".+" "lib/frontend/\\0.cpp")
wrap_symbols(gpu-tidy-driver INTERFACE "${wrappers}"
  "${LLVM22_ROOT}/lib/libclangAST.a" "${LLVM22_ROOT}/lib/libclangLex.a" "${LLVM22_ROOT}/lib/libclangSema.a")

add_library(gpu-tidy-main OBJECT tool/cli/Main.cpp tool/cli/CommandLine.cpp tool/cli/Options.cpp)
target_link_libraries(gpu-tidy-main PUBLIC gpu-tidy-driver llvm22-static)
add_program(gpu-tidy gpu-tidy-main)

# The checks as clang-tidy checks. It registers itself, so it cannot be left to an archive.
add_library(gpu-tidy-module OBJECT lib/tidy/Module.cpp lib/tidy/ErrorTap.cpp)
target_link_libraries(gpu-tidy-module PUBLIC gpu-tidy-core)

# clang-tidy supplies Clang and LLVM when it loads the plug-in.
add_library(gpu-tidy-plugin MODULE tool/plugin/Plugin.cpp)
target_link_libraries(gpu-tidy-plugin PRIVATE gpu-tidy-module)

if(GPU_TIDY_CLANGD)
  include(cmake/Clangd.cmake)
  add_library(gpu-clangd-main OBJECT tool/clangd/Main.cpp tool/clangd/Editor.cpp tool/clangd/Wraps.cpp)
  target_link_libraries(gpu-clangd-main PUBLIC gpu-tidy-driver)
  link_clangd(gpu-clangd-main)
  add_program(gpu-clangd gpu-clangd-main gpu-tidy-module)
endif()

include(cmake/Install.cmake)

if(GPU_TIDY_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

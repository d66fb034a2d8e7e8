find_package(Catch2 2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp cli/*.cpp property/*.cpp)
add_executable(gpu-tidy-tests ${sources})
target_include_directories(gpu-tidy-tests PRIVATE .)
target_link_libraries(gpu-tidy-tests PRIVATE gpu-tidy-driver llvm22-static Catch2::Catch2)
if(GPU_TIDY_SANITIZE)
  # Stock clang-tidy lacks the runtime that an instrumented plug-in needs.
  file(GLOB runtime "${LLVM22_ROOT}/lib/clang/22/lib/linux/libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so")
  set(plugin_environment "LD_PRELOAD=${runtime} ASAN_OPTIONS=allow_user_poisoning=0:detect_leaks=0")
endif()
target_compile_definitions(gpu-tidy-tests PRIVATE PLUGIN_ENVIRONMENT="${plugin_environment}"
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
# The tests spend their time in other programs, so optimizing them would only slow the build.
target_compile_options(gpu-tidy-tests PRIVATE -O0)
target_precompile_headers(gpu-tidy-tests PRIVATE support/Precompiled.h)
set_source_files_properties(support/Main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(gpu-tidy-tests gpu-tidy)

include(Catch)
catch_discover_tests(gpu-tidy-tests PROPERTIES TIMEOUT 900
  ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache"
  ENVIRONMENT_MODIFICATION GPU_TIDY_ASSERTIONS=set:1)

file(GLOB scripts CONFIGURE_DEPENDS scripts/*.sh)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME "${name}" COMMAND bash "${script}" "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
  set_tests_properties("${name}" PROPERTIES TIMEOUT 900
    ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache"
    ENVIRONMENT_MODIFICATION GPU_TIDY_ASSERTIONS=set:1)
endforeach()
set_tests_properties(packages PROPERTIES FIXTURES_SETUP packages)
set_tests_properties(archive wheel installed PROPERTIES FIXTURES_REQUIRED packages)
if(GPU_TIDY_SANITIZE OR NOT GPU_TIDY_CLANGD)
  set_tests_properties(packages archive wheel installed PROPERTIES DISABLED ON)
endif()

if(GPU_TIDY_CLANGD)
  file(GLOB editor_sources CONFIGURE_DEPENDS editor/*.cpp)
  target_sources(gpu-tidy-tests PRIVATE ${editor_sources})
  add_dependencies(gpu-tidy-tests gpu-clangd)

  add_executable(gpu-tidy-editor-latency ../bench/EditorLatency.cpp editor/LanguageClient.cpp)
  target_include_directories(gpu-tidy-editor-latency PRIVATE .)
  target_compile_definitions(gpu-tidy-editor-latency PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")
  target_link_libraries(gpu-tidy-editor-latency PRIVATE llvm22 llvm22-static)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Instrumented copies of the parsers, which the linker takes before those in the libraries.
  file(GLOB parsers ../lib/options/*.cpp ../lib/frontend/Command*.cpp ../lib/frontend/Makefile.cpp
    ../lib/report/Baseline.cpp)
  add_library(gpu-tidy-parsers OBJECT EXCLUDE_FROM_ALL ${parsers})
  set_target_properties(gpu-tidy-parsers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(gpu-tidy-parsers PUBLIC gpu-tidy-driver)
  target_compile_options(gpu-tidy-parsers PUBLIC -O1 -fsanitize=fuzzer-no-link ${SANITIZERS})
  add_executable(gpu-tidy-fuzz EXCLUDE_FROM_ALL fuzz/Parsers.cpp fuzz/SanitizerOptions.cpp)
  target_link_libraries(gpu-tidy-fuzz PRIVATE gpu-tidy-parsers llvm22-static -fsanitize=fuzzer ${SANITIZERS})
endif()

# Defines `llvm22`, the headers of LLVM, Clang and clang-tidy, `llvm22-static`, their libraries,
# and `isl`.
# LLVM's own CMake package is not used, as it insists on packages that gpu-tidy never links.

set(LLVM22_ROOT "/usr/lib/llvm-22" CACHE PATH "Where LLVM 22 is installed")

foreach(needed include/llvm/Config/llvm-config.h include/clang/AST/AST.h
        include/clang-tidy/GlobList.h lib/libclangTidy.a lib/libLLVMSupport.a
        lib/libPollyISL.a include/polly/isl/set.h lib/clang/22/include/stddef.h)
  if(NOT EXISTS "${LLVM22_ROOT}/${needed}")
    message(FATAL_ERROR
      "gpu-tidy needs LLVM 22 with Clang's development files, but ${LLVM22_ROOT}/${needed} "
      "does not exist.\n"
      "On Debian, run scripts/install-deps.sh. Elsewhere, pass -DLLVM22_ROOT=<folder>.")
  endif()
endforeach()

add_library(llvm22 INTERFACE)
target_include_directories(llvm22 SYSTEM INTERFACE "${LLVM22_ROOT}/include")

# Polly's copy of the integer set library, which comes with LLVM.
add_library(isl INTERFACE)
target_include_directories(isl SYSTEM INTERFACE "${LLVM22_ROOT}/include/polly")
target_link_libraries(isl INTERFACE "${LLVM22_ROOT}/lib/libPollyISL.a")

# Static libraries start ten times quicker than the shared ones. The linker takes what it needs.
file(GLOB archives "${LLVM22_ROOT}/lib/libclang[A-Z]*.a" "${LLVM22_ROOT}/lib/libLLVM*.a")
list(FILTER archives EXCLUDE REGEX "Main\\.a$|Plugin\\.a$")
find_package(Threads REQUIRED)
foreach(name z zstd tinfo)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  list(APPEND system_libraries "$<IF:${IS_PORTABLE},-l${name},${${name}_LIBRARY}>")
endforeach()
add_library(llvm22-static INTERFACE)
target_link_libraries(llvm22-static INTERFACE
  -Wl,--gc-sections,--as-needed,--start-group ${archives} -Wl,--end-group
  ${system_libraries} Threads::Threads ${CMAKE_DL_LIBS})

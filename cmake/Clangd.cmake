# Links `target` with clangd's own libraries, wrapping the symbols that tool/clangd/Wraps.cpp names.
function(link_clangd target)
  set(folder "${LLVM22_ROOT}/lib")
  set(clangd "${folder}/libclangdMain.a" "${folder}/libclangDaemon.a")
  set(wraps "${PROJECT_SOURCE_DIR}/tool/clangd/Wraps.cpp")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${wraps}")
  file(READ "${wraps}" source)
  # clang-format breaks a long symbol into several literals.
  string(REGEX REPLACE "\"\n *\"" "" source "${source}")
  string(REGEX MATCHALL "_ZN[A-Za-z0-9_]+" symbols "${source}")
  execute_process(COMMAND "${CMAKE_NM}" --undefined-only ${clangd} OUTPUT_VARIABLE used ERROR_QUIET)
  foreach(symbol IN LISTS symbols)
    string(FIND "${used}" " ${symbol}\n" position)
    if(position EQUAL -1)
      message(FATAL_ERROR "clangd's libraries in ${folder} are missing or do not use ${symbol}. "
        "Adapt ${wraps}, or pass -DGPU_TIDY_CLANGD=OFF to build without gpu-clangd.")
    endif()
    target_link_options(${target} PRIVATE "LINKER:--wrap=${symbol}")
  endforeach()

  file(GLOB tidy "${folder}/libclangTidy*.a")
  list(FILTER tidy EXCLUDE REGEX "Main\\.a$|Plugin\\.a$")
  target_link_libraries(${target} PRIVATE
    -Wl,--whole-archive "${folder}/libclangDaemonTweaks.a" -Wl,--no-whole-archive
    -Wl,--start-group ${clangd} "${folder}/libclangdSupport.a" "${folder}/libclangIncludeCleaner.a"
    ${tidy} "${folder}/libclangQuery.a" -Wl,--end-group
    "${folder}/libclang-cpp.so" "${folder}/libLLVM.so" Threads::Threads)
endfunction()

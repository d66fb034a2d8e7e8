# Links `target` with clangd's own libraries, wrapping the symbols that tool/clangd/Wraps.cpp names.
function(link_clangd target)
  set(folder "${LLVM22_ROOT}/lib")
  set(clangd "${folder}/libclangdMain.a" "${folder}/libclangDaemon.a")
  wrap_symbols(${target} INTERFACE "${PROJECT_SOURCE_DIR}/tool/clangd/Wraps.cpp" ${clangd}
    "${folder}/libclangSerialization.a")

  # LLVM keeps one function for debuggers that calls Z3, which nothing else here needs.
  target_link_options(${target} INTERFACE "LINKER:--defsym=Z3_model_to_string=0")

  # Clang's shared library would be out of the wraps' reach.
  target_link_libraries(${target} INTERFACE
    -Wl,--whole-archive "${folder}/libclangDaemonTweaks.a" -Wl,--no-whole-archive
    ${clangd} "${folder}/libclangdSupport.a" llvm22-static)
endfunction()

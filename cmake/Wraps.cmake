# Has the linker of `target` wrap each symbol that `sources` name, after checking that the archives
# given last still use it.
function(wrap_symbols target scope sources)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  foreach(source IN LISTS sources)
    file(READ "${source}" part)
    string(APPEND text "${part}")
  endforeach()
  # clang-format breaks a long symbol into several literals.
  string(REGEX REPLACE "\"\n *\"" "" text "${text}")
  string(REGEX MATCHALL "_ZN[A-Za-z0-9_]+" symbols "${text}")
  execute_process(COMMAND "${CMAKE_NM}" --undefined-only ${ARGN} OUTPUT_VARIABLE used ERROR_QUIET)
  foreach(symbol IN LISTS symbols)
    string(FIND "${used}" " ${symbol}\n" position)
    if(position EQUAL -1)
      message(FATAL_ERROR "${ARGN}: missing, or without a use of ${symbol}. Adapt ${sources}. "
        "-DGPU_TIDY_CLANGD=OFF builds without clangd's libraries.")
    endif()
    target_link_options(${target} ${scope} "LINKER:--wrap=${symbol},--undefined=__wrap_${symbol}")
  endforeach()
endfunction()

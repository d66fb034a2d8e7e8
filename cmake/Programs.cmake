add_library(gpu-tidy-local-users OBJECT EXCLUDE_FROM_ALL tool/portable/LocalUsers.cpp)

# Links the object libraries given after `name` into that program, and on request into
# `name-portable`, a static one in the build's `portable` folder.
function(add_program name)
  add_executable(${name})
  add_executable(${name}-portable EXCLUDE_FROM_ALL)
  foreach(target ${name} ${name}-portable)
    target_link_libraries(${target} PRIVATE ${ARGN})
    # Relocating LLVM's tables would be half of the start-up.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_link_options(${target} PRIVATE -no-pie)
    # Binding to the shared C++ library would be half of the rest.
    if(YAML_ARCHIVE AND NOT GPU_TIDY_SANITIZE)
      set_target_properties(${target} PROPERTIES STATIC_CXX ON)
      target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
  endforeach()
  target_link_libraries(${name}-portable PRIVATE gpu-tidy-local-users)
  target_link_options(${name}-portable PRIVATE -static -s -Wno-unused-command-line-argument)
  set_target_properties(${name}-portable PROPERTIES PORTABLE ON OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/portable")
  set(programs ${programs} ${name} PARENT_SCOPE)
endfunction()

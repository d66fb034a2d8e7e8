# What `cmake --install` copies, and the .deb that `cpack` makes of it.
include(CMakePackageConfigHelpers)

# The portable archive takes the rest, and brings its own programs.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME data)
install(TARGETS ${programs} RUNTIME DESTINATION bin COMPONENT programs)
install(TARGETS gpu-tidy-plugin LIBRARY DESTINATION lib COMPONENT programs)

foreach(linked llvm-22-dev libpolly-22-dev libyaml-cpp-dev)
  install(FILES /usr/share/doc/${linked}/copyright DESTINATION share/doc/gpu-tidy/notices
    RENAME ${linked} COMPONENT programs OPTIONAL)
endforeach()

add_custom_command(OUTPUT gpu-tidy.1
  COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:gpu-tidy>" -DOUTPUT=gpu-tidy.1
          "-DTEMPLATE=${PROJECT_SOURCE_DIR}/packaging/gpu-tidy.1.in"
          -P "${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake"
  DEPENDS gpu-tidy packaging/gpu-tidy.1.in VERBATIM)
add_custom_target(man-page ALL DEPENDS gpu-tidy.1)
install(FILES "${PROJECT_BINARY_DIR}/gpu-tidy.1" DESTINATION share/man/man1)

install(FILES packaging/gpu-tidy.bash DESTINATION share/bash-completion/completions RENAME gpu-tidy)
install(DIRECTORY config/ DESTINATION share/gpu-tidy)
install(DIRECTORY docs DESTINATION share/doc/gpu-tidy)
install(FILES README.md DESTINATION share/doc/gpu-tidy)

write_basic_package_version_file(gpu-tidy-config-version.cmake COMPATIBILITY AnyNewerVersion
  ARCH_INDEPENDENT)
install(FILES packaging/gpu-tidy-config.cmake "${PROJECT_BINARY_DIR}/gpu-tidy-config-version.cmake"
  DESTINATION lib/cmake/gpu-tidy)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gpu-tidy maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Linter for HIP and CUDA kernels")
set(CPACK_PACKAGE_DESCRIPTION "Finds and fixes repeated work and memory traffic in GPU kernels.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Every parse reads Clang's own headers and those of the C++ library.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-22-dev, libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-tidy-22, libamdhip64-dev, rocm-device-libs, pre-commit")
include(CPack)

# What is installed besides the command, and the packages made of it all. Nothing names the prefix,
# so an installation can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS gyre_shared gyre_static EXPORT gyre DESTINATION lib)
install(EXPORT gyre NAMESPACE gyre:: DESTINATION lib/cmake/gyre FILE gyre-config.cmake)
write_basic_package_version_file(gyre-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/gyre-config-version.cmake DESTINATION lib/cmake/gyre)
# In a folder of their own, so that our uv.h and libuv's can both be installed.
install(DIRECTORY include/ DESTINATION include/gyre)

configure_file(packaging/gyre.pc.in gyre.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gyre.pc DESTINATION lib/pkgconfig)
install(FILES README.md CHANGELOG.md LICENSE NOTICES.md DESTINATION share/doc/gyre)
install(DIRECTORY docs examples DESTINATION share/doc/gyre PATTERN node_modules EXCLUDE)
install(SCRIPT cmake/UnlinkSource.cmake)
if(GYRE_RUNTIME)
  include(cmake/Licenses.cmake)
  install(FILES packaging/gyre.1 DESTINATION share/man/man1)
  install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME gyre)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
set(CPACK_PACKAGE_FILE_NAME gyre-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Gyre maintainers")
set(CPACK_PACKAGE_DESCRIPTION "A drop-in for libuv, a small runtime for Node programs, and tools that show a loop at work.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
if(GYRE_TARGET)
  string(REPLACE x64 amd64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${GYRE_TARGET})
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28)")
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
# The runtime loads these on first use, and the tools never. Any ICU will do, and each release of a
# distribution has a package of another name.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libssl3, libsqlite3-0, ca-certificates, \
libicu78 | libicu76 | libicu74 | libicu72 | libicu70 | libicu67 | libicu66 | libicu63")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS liburing-dev)
include(CPack)

cmake_minimum_required(VERSION 3.24)
project(gyre VERSION 0.1.0 DESCRIPTION "The Node.js event loop, written anew for Linux" LANGUAGES C)

option(GYRE_RUNTIME "Build the gyre command and its JavaScript runtime" ${PROJECT_IS_TOP_LEVEL})
set(GYRE_SANITIZE "" CACHE STRING "Sanitizers to build with, as given to -fsanitize=")
set(GYRE_ORACLE_PREFIX "" CACHE PATH "Holds the Node and libuv that tests compare with")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    # No build type defines NDEBUG here: invariants stay checked in production.
    add_compile_options(-O2 -g)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

include(cmake/Compiler.cmake)
add_subdirectory(src)
add_library(gyre_loop ALIAS gyre_static)
add_subdirectory(preload)

if(GYRE_RUNTIME AND EXISTS ${PROJECT_SOURCE_DIR}/cli/CMakeLists.txt)
  include(cmake/Engine.cmake)
  add_subdirectory(runtime)
  add_subdirectory(cli)
endif()

if(EXISTS "${GYRE_ORACLE_PREFIX}/lib/libuv.so")
  add_library(libuv SHARED IMPORTED)
  # Only libuv's headers: the prefix also holds another OpenSSL, zlib and c-ares.
  file(COPY ${GYRE_ORACLE_PREFIX}/include/uv.h ${GYRE_ORACLE_PREFIX}/include/uv
       DESTINATION ${PROJECT_BINARY_DIR}/libuv/include)
  file(COPY ${GYRE_ORACLE_PREFIX}/lib/libuv.so.1 DESTINATION ${PROJECT_BINARY_DIR}/libuv/lib
       FOLLOW_SYMLINK_CHAIN)
  set_target_properties(libuv PROPERTIES
    IMPORTED_LOCATION ${PROJECT_BINARY_DIR}/libuv/lib/libuv.so.1
    INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/libuv/include)

  add_subdirectory(test)
  add_subdirectory(bench)
endif()

cmake_minimum_required(VERSION 3.24)
project(gyre VERSION 0.2.0 DESCRIPTION "The Node.js event loop, written anew for Linux" LANGUAGES C)

option(GYRE_RUNTIME "Build the gyre command and its JavaScript runtime" ${PROJECT_IS_TOP_LEVEL})
set(GYRE_SANITIZE "" CACHE STRING "Sanitizers to build with, as given to -fsanitize=")
set(GYRE_ORACLE_PREFIX "" CACHE PATH "Holds the Node and libuv that tests compare with")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    # Without a build type there is no NDEBUG: invariants stay checked in production.
    add_compile_options(-O2 -g)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  # The command finds its files by fixed paths from its own.
  set(CMAKE_INSTALL_LIBDIR lib)
  set(CMAKE_INSTALL_BINDIR bin)
endif()

include(cmake/Compiler.cmake)
add_subdirectory(src)

if(GYRE_RUNTIME)
  enable_language(CXX) # for runtime/bind/wasm/adapter.cc alone
  include(cmake/Node.cmake)
  add_subdirectory(engine)
  add_subdirectory(runtime)
  add_subdirectory(tools)
  add_subdirectory(cli)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  if(EXISTS "${GYRE_ORACLE_PREFIX}/lib/libuv.so")
    include(cmake/Oracle.cmake)
    add_subdirectory(bench)
  endif()
  add_subdirectory(test)
endif()

# `tests` builds the test programs; scripts/test runs them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(tests)

function(add_test_program name library)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_include_directories(${name} PRIVATE lib)
  string(REGEX MATCH ^gyre gyre ${library})
  target_compile_definitions(${name} PRIVATE TESTING_GYRE=$<BOOL:${gyre}>)
  target_link_libraries(${name} PRIVATE gyre_warnings ${library} m)
  add_dependencies(tests ${name})
endfunction()

file(GLOB_RECURSE library_tests CONFIGURE_DEPENDS lib/*.c model/*.c)
add_test_program(lib-tests gyre_shared ${library_tests})

add_test_program(fault-tests gyre_static faults/inject.c faults/scenarios.c lib/harness.c lib/support.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS faults/inject.c)
file(STRINGS faults/inject.c wrapped REGEX "^WRAP")
list(TRANSFORM wrapped REPLACE "^[A-Z_]+\\(([a-z0-9_]+),.*" "LINKER:--wrap=\\1")
target_link_options(fault-tests PRIVATE ${wrapped} LINKER:--wrap=epoll_ctl,--wrap=write)

add_test_program(echo-server gyre_shared ../examples/echo-server.c)

add_test_program(waits gyre_shared programs/waits.c)
add_test_program(fork-handlers gyre_shared programs/fork-handlers.c)

# The tests link these in many ways themselves. Here they get the warnings and the linter.
file(GLOB exec_fixtures CONFIGURE_DEPENDS cli/fixtures/exec/*.c)
add_library(exec-fixtures OBJECT EXCLUDE_FROM_ALL ${exec_fixtures})
target_link_libraries(exec-fixtures PRIVATE gyre_warnings)
add_dependencies(tests exec-fixtures)

if(GYRE_RUNTIME)
  add_dependencies(tests engine-shell)
endif()

if(NOT GYRE_SANITIZE)
  if(GYRE_RUNTIME)
    add_dependencies(tests stock-shell)
  endif()
  if(TARGET libuv)
    add_test_program(lib-tests-libuv libuv ${library_tests})
    add_test_program(stall libuv programs/stall.c)
  else()
    add_test_program(stall uv programs/stall.c)
  endif()
  find_library(LIBUV_ARCHIVE NAMES libuv_a.a libuv.a)
  if(LIBUV_ARCHIVE)
    # As Node is built, and as a program is that hides its libuv.
    add_test_program(static-libuv $<LINK_LIBRARY:WHOLE_ARCHIVE,${LIBUV_ARCHIVE}> programs/version.c)
    set_target_properties(static-libuv PROPERTIES ENABLE_EXPORTS ON)
    add_test_program(hidden-libuv ${LIBUV_ARCHIVE} programs/version.c)
  endif()
endif()

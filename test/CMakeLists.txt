# `tests` builds the test programs; scripts/test runs them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(tests)

function(add_test_program name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PRIVATE gyre_warnings)
  add_dependencies(tests ${name})
endfunction()

file(GLOB_RECURSE library_tests CONFIGURE_DEPENDS lib/*.c)

add_test_program(lib-tests ${library_tests})
target_include_directories(lib-tests PRIVATE lib)
target_compile_definitions(lib-tests PRIVATE TESTING_GYRE=1)
target_link_libraries(lib-tests PRIVATE gyre_shared m)

if(NOT GYRE_SANITIZE)
  add_test_program(lib-tests-libuv ${library_tests})
  target_include_directories(lib-tests-libuv PRIVATE lib)
  target_compile_definitions(lib-tests-libuv PRIVATE TESTING_GYRE=0)
  target_link_libraries(lib-tests-libuv PRIVATE libuv m)
endif()

# The loop's benchmarks link libuv; libgyre is measured by preloading it into the same program.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(benchmarks)

function(add_benchmark name libraries)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PRIVATE gyre_warnings ${libraries})
  add_dependencies(benchmarks ${name})
endfunction()

add_benchmark(loopbench libuv
  loop/main.c loop/timers.c loop/loop.c loop/pool.c loop/fs.c loop/net.c loop/load.c loop/spawn.c)
add_benchmark(loadgen "" loop/loadgen.c)
add_benchmark(scalebench libuv scale/scalebench.c)
add_benchmark(echo-libev ev peers/echo.c peers/libev.c loop/load.c)
add_benchmark(echo-libevent event_core peers/echo.c peers/libevent.c loop/load.c)
# libev's macros convert between its watcher types.
target_compile_options(echo-libev PRIVATE -fno-strict-aliasing)

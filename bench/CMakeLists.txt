# The loop's benchmarks link libuv; libgyre is measured by preloading it into the same program.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(loopbench EXCLUDE_FROM_ALL
  loop/main.c loop/timers.c loop/loop.c loop/pool.c loop/fs.c loop/net.c loop/spawn.c)
target_link_libraries(loopbench PRIVATE gyre_warnings libuv)

add_executable(loadgen EXCLUDE_FROM_ALL loop/loadgen.c)
target_link_libraries(loadgen PRIVATE gyre_warnings)

add_custom_target(benchmarks DEPENDS loopbench loadgen)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(gyre ${sources})
target_include_directories(gyre PRIVATE .)
target_link_libraries(gyre PRIVATE gyre_runtime gyre_warnings)

# The gyre command, and the libraries that it preloads.
add_subdirectory(preload)
add_subdirectory(npm)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(gyre ${sources} preload/program.c preload/unseen.c)
target_include_directories(gyre PRIVATE preload ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(gyre PRIVATE gyre_tools gyre_probe gyre_scheduler gyre_runtime gyre_warnings)
# Nothing calls the code that starts a recording: it runs by itself.
target_link_options(gyre PRIVATE LINKER:--undefined=gyre_record_start)
# By this, preload/hidden_libuv.c knows the command for Gyre's own.
target_link_options(gyre PRIVATE LINKER:--export-dynamic-symbol=gyre_is_recording)
add_dependencies(gyre gyre_preload gyre_clock gyre_output gyre_tool_scripts)
install(TARGETS gyre)

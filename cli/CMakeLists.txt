file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(gyre ${sources} ${PROJECT_SOURCE_DIR}/preload/program.c)
target_include_directories(gyre PRIVATE ${PROJECT_SOURCE_DIR}/preload)
target_link_libraries(gyre PRIVATE gyre_runtime gyre_warnings)
# Nothing calls the code that attaches the tools: it runs by itself at the start.
target_link_options(gyre PRIVATE LINKER:--undefined=gyre_record_start)
# By this, preload/tripwire.c knows the command for Gyre's own.
target_link_options(gyre PRIVATE LINKER:--export-dynamic-symbol=gyre_is_recording)
add_dependencies(gyre gyre_preload gyre_clock gyre_output)
install(TARGETS gyre)

# The tools are JavaScript, which the command finds in ../share/gyre.
set(share ${PROJECT_BINARY_DIR}/share/gyre)
set(uplot ${PROJECT_SOURCE_DIR}/node_modules/uplot/dist)
file(MAKE_DIRECTORY ${share})
foreach(part agent page tools)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${part} ${share}/${part} SYMBOLIC)
  install(DIRECTORY ${part} DESTINATION share/gyre PATTERN *.d.ts EXCLUDE PATTERN tsconfig.json EXCLUDE)
endforeach()
file(COPY ${uplot}/uPlot.iife.min.js ${uplot}/uPlot.min.css DESTINATION ${share}/uplot)
file(WRITE ${share}/package.json "{ \"type\": \"commonjs\" }\n")
install(DIRECTORY ${share}/uplot DESTINATION share/gyre)
install(FILES ${share}/package.json DESTINATION share/gyre)

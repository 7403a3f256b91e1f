# What only the npm package has; scripts/pack-npm.js installs this component besides the rest.
add_library(gyre_npm_exec MODULE exec.c)
set_target_properties(gyre_npm_exec PROPERTIES PREFIX "" OUTPUT_NAME exec SUFFIX .node
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(gyre_npm_exec PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(gyre_npm_exec PRIVATE gyre_warnings)
# With musl, loading it must fail, not calling it.
target_link_options(gyre_npm_exec PRIVATE LINKER:-z,now)
install(TARGETS gyre_npm_exec DESTINATION lib/gyre COMPONENT npm EXCLUDE_FROM_ALL)

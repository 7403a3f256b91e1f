# The tools' C, as objects for the command and for what it preloads, and their JavaScript.
function(add_tool_objects name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_include_directories(${name} PUBLIC . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PRIVATE gyre_warnings)
endfunction()

# In the command: a tool's own process, and the runtime's probe.
file(GLOB launch CONFIGURE_DEPENDS launch/*.c)
add_tool_objects(gyre_tools ${launch} probe/observer.c probe/native_calls.c)
target_link_libraries(gyre_tools PRIVATE gyre_runtime)
target_include_directories(gyre_tools PRIVATE ${PROJECT_SOURCE_DIR}/src)

# Beside libgyre, in the command and in a program that has been taken over.
file(GLOB scheduler CONFIGURE_DEPENDS schedule/*.c)
add_tool_objects(gyre_scheduler ${scheduler})
add_tool_objects(gyre_probe probe/awaits.c probe/budget.c probe/requests.c probe/sites.c probe/stack.c
  probe/ticker.c)
add_tool_objects(gyre_addon probe/addon.c probe/v8.c)
foreach(name scheduler probe addon)
  target_include_directories(gyre_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(gyre_${name} PRIVATE -fno-strict-aliasing)
endforeach()

# Each is preloaded by itself. A sanitizer reads the clock and opens files before it is ready to check.
file(GLOB clock CONFIGURE_DEPENDS clock/*.c)
add_tool_objects(gyre_clock_objects ${clock})
add_tool_objects(gyre_output_objects probe/output.c)
foreach(name clock output)
  target_include_directories(gyre_${name}_objects PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(gyre_${name}_objects PRIVATE -fno-sanitize=address,thread)
endforeach()

# The command finds the scripts in ../share/gyre.
set(share ${PROJECT_BINARY_DIR}/share/gyre)
file(GLOB_RECURSE scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.js *.html *.css)
list(REMOVE_ITEM scripts record/derive.js record/schema.js)
foreach(script ${scripts})
  add_custom_command(OUTPUT ${share}/tools/${script} DEPENDS ${script} COMMENT "Copying ${script}"
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${share}/tools/${script})
endforeach()

set(headers src/record/format.h src/loop/hooks.h src/pool/pool.h include/gyre/record.h)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(OUTPUT ${share}/tools/record/layout.js
  COMMAND ${GYRE_RUN_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/record/derive.js ${share}/tools/record/layout.js
  DEPENDS record/derive.js record/schema.js ${headers}
  COMMENT "Deriving the record's reader")
list(APPEND scripts record/layout.js)

foreach(script ${scripts})
  cmake_path(GET script PARENT_PATH folder)
  install(FILES ${share}/tools/${script} DESTINATION share/gyre/tools/${folder})
endforeach()
list(TRANSFORM scripts PREPEND ${share}/tools/)
add_custom_target(gyre_tool_scripts DEPENDS ${scripts})

foreach(name trace-mapping sourcemap-codec resolve-uri)
  set(package ${PROJECT_SOURCE_DIR}/node_modules/@jridgewell/${name})
  configure_file(${package}/dist/${name}.umd.js ${share}/node_modules/@jridgewell/${name}.js COPYONLY)
endforeach()
file(WRITE ${share}/package.json "{ \"type\": \"commonjs\" }\n")
install(DIRECTORY ${share}/node_modules DESTINATION share/gyre)
install(FILES ${share}/package.json DESTINATION share/gyre)

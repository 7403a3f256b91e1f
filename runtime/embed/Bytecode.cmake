# Sets `builtin_table` to a generated C file that holds all built-in JavaScript as bytecode.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/builtins)
set(builtin_table ${generated}/table.c)

add_executable(gyre_compile embed/compile.c gaps/layout.c)
target_include_directories(gyre_compile PRIVATE .)
target_link_libraries(gyre_compile PRIVATE quickjs gyre_warnings)
set_target_properties(gyre_compile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${generated})

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS lib/*.js gaps/*.js embed/*.js bind/*.d.ts)
add_custom_command(
  OUTPUT ${builtin_table}
  COMMAND ${CMAKE_COMMAND} -E env --unset=NODE_EXTRA_CA_CERTS --unset=NODE_OPTIONS
          ${GYRE_NODE} ${CMAKE_CURRENT_LIST_DIR}/embed.js $<TARGET_FILE:gyre_compile> ${generated}
  DEPENDS gyre_compile ${scripts} ${PROJECT_SOURCE_DIR}/package-lock.json
  COMMENT "Compiling built-in JavaScript")

# Sets `builtin_table` to a generated C file that holds all built-in JavaScript as bytecode.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/builtins)
set(builtin_table ${generated}/table.c)

add_executable(gyre_compile embed/compile.c)
target_link_libraries(gyre_compile PRIVATE engine gyre_warnings)
set_target_properties(gyre_compile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${generated})

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS lib/*.js embed/*.js bind/*.d.ts)
add_custom_command(
  OUTPUT ${builtin_table}
  COMMAND ${GYRE_RUN_NODE} ${CMAKE_CURRENT_LIST_DIR}/embed.js ${generated}
          ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:gyre_compile>
  DEPENDS gyre_compile ${scripts} ${PROJECT_SOURCE_DIR}/package-lock.json
  COMMENT "Compiling built-in JavaScript")

# quickjs-ng with our patches, as the library `engine`. docs/engine.md explains them.
set(QUICKJS_SOURCE ${PROJECT_SOURCE_DIR}/.deps/quickjs CACHE PATH "The source of quickjs-ng")
if(NOT EXISTS ${QUICKJS_SOURCE}/quickjs.c)
  message(FATAL_ERROR "There is no quickjs.c in ${QUICKJS_SOURCE}: run scripts/setup")
endif()

set(patched ${CMAKE_CURRENT_BINARY_DIR}/patched)
set(libraries libregexp.c libunicode.c dtoa.c)
list(TRANSFORM libraries PREPEND ${patched}/source/ OUTPUT_VARIABLE patched_libraries)
list(TRANSFORM libraries PREPEND ${QUICKJS_SOURCE}/ OUTPUT_VARIABLE stock_libraries)

file(GLOB inputs CONFIGURE_DEPENDS patches/*.patch patches/*.[ch] patcher/*.js tested.json
     ${QUICKJS_SOURCE}/*.[ch])
file(MAKE_DIRECTORY ${patched}/include)
add_custom_command(
  OUTPUT ${patched}/source/quickjs.c ${patched_libraries} ${patched}/source/declarations.inc
         ${patched}/ours/additions.inc ${patched}/include/quickjs.h
  COMMAND ${GYRE_RUN_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/patcher ${QUICKJS_SOURCE} ${patched}
  DEPENDS ${inputs}
  COMMENT "Patching the engine")

add_library(engine STATIC engine.c ${patched_libraries} ${patched}/include/quickjs.h)
target_include_directories(engine PUBLIC include PRIVATE ${patched}/ours)
target_include_directories(engine SYSTEM PRIVATE ${patched}/source INTERFACE ${patched}/include)
target_link_libraries(engine PUBLIC m PRIVATE gyre_warnings)
set_source_files_properties(${patched_libraries} PROPERTIES COMPILE_OPTIONS -w)
# Vectorising the interpreter's 16-byte values makes it slower.
target_compile_options(engine PRIVATE -funsigned-char -fno-tree-vectorize -ffunction-sections)
# JavaScript rounds after each operation. On arm64, clang would fuse a product with a sum.
target_compile_options(engine PUBLIC $<$<C_COMPILER_ID:Clang>:-ffp-contract=off>)
if(NOT GYRE_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  target_compile_definitions(engine PRIVATE NDEBUG)
endif()
if(GYRE_SANITIZE)
  # Optimising the instrumented interpreter, and tracking its variables, would take minutes.
  target_compile_options(engine PRIVATE -Og -g1)
endif()

# The probes run on these two, to show that each patch works and that it is still needed.
add_executable(engine-shell EXCLUDE_FROM_ALL check/shell.c)
target_link_libraries(engine-shell PRIVATE engine gyre_warnings)
add_executable(stock-shell EXCLUDE_FROM_ALL check/shell.c ${QUICKJS_SOURCE}/quickjs.c ${stock_libraries})
target_include_directories(stock-shell PRIVATE ${QUICKJS_SOURCE})
target_compile_definitions(stock-shell PRIVATE _GNU_SOURCE NDEBUG)
target_compile_options(stock-shell PRIVATE -O0 -g0 -w -funsigned-char)
target_link_libraries(stock-shell PRIVATE m)
set_target_properties(engine-shell stock-shell PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

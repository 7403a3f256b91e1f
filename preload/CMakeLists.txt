# The libraries that the gyre command preloads. They have a folder to themselves, because that
# folder may have to go on LD_LIBRARY_PATH.
function(add_preloaded name)
  add_library(gyre_${name} MODULE ${ARGN})
  set_target_properties(gyre_${name} PROPERTIES
    OUTPUT_NAME gyre-${name}
    C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gyre)
  target_include_directories(gyre_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(gyre_${name} PRIVATE gyre_warnings)
  install(TARGETS gyre_${name} DESTINATION lib/gyre)
endfunction()

# libgyre, plus the code that takes over a statically linked libuv, and the addon for Node's agent.
add_preloaded(preload $<TARGET_OBJECTS:gyre_objects> addon.c object.c patch.c takeover.c tripwire.c)
target_link_libraries(gyre_preload PRIVATE ${URING_ARCHIVE})
target_link_options(gyre_preload PRIVATE LINKER:-Bsymbolic-functions,--exclude-libs,ALL)

# A sanitizer reads the clock and opens files before it is ready to check addresses.
foreach(name clock output)
  add_preloaded(${name} ${name}.c)
  target_compile_options(gyre_${name} PRIVATE -fno-sanitize=address,thread)
  target_link_options(gyre_${name} PRIVATE -fno-sanitize=address,thread)
endforeach()

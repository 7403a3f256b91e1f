# What `gyre exec` preloads: libgyre, plus the code that takes over a statically linked libuv.
# It has a folder to itself because that folder may have to go on LD_LIBRARY_PATH.
add_library(gyre_preload MODULE
  $<TARGET_OBJECTS:gyre_objects> object.c patch.c takeover.c tripwire.c)
set_target_properties(gyre_preload PROPERTIES
  OUTPUT_NAME gyre-preload
  C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gyre)
target_link_libraries(gyre_preload PRIVATE gyre_warnings ${URING_ARCHIVE})
target_link_options(gyre_preload PRIVATE LINKER:-Bsymbolic-functions,--exclude-libs,ALL)

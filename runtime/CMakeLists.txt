# The JavaScript runtime, as a static library whose entry point is core/main.h.
include(embed/Bytecode.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.c bind/*.c)
add_library(gyre_runtime STATIC main.c ${sources} ${builtin_table})
target_include_directories(gyre_runtime PUBLIC .)
target_link_libraries(gyre_runtime PUBLIC gyre_static engine PRIVATE gyre_warnings)
target_link_options(gyre_runtime INTERFACE LINKER:--gc-sections)
set_source_files_properties(main.c PROPERTIES
  COMPILE_DEFINITIONS GYRE_VERSION="${PROJECT_VERSION}")

# Only the generated table calls a binding's entry point, so no header declares it.
file(GLOB_RECURSE binding_sources bind/*.c)
set_source_files_properties(${binding_sources} PROPERTIES COMPILE_OPTIONS -Wno-missing-prototypes)

# A 16-byte load of a value that was just stored in halves stalls the processor.
set_source_files_properties(core/callback.c core/checkpoint.c PROPERTIES
  COMPILE_OPTIONS -fno-tree-vectorize)

if(GYRE_SANITIZE)
  set_source_files_properties(core/heap.c PROPERTIES COMPILE_DEFINITIONS RT_SANITIZED)
endif()

# A binding that needs a library adds it to gyre_runtime in its own build.cmake.
file(GLOB fragments CONFIGURE_DEPENDS bind/*/build.cmake)
foreach(fragment ${fragments})
  include(${fragment})
endforeach()

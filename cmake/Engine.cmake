# Finds QuickJS, and a Node to run the bytecode build with.
set(QUICKJS_PREFIX "" CACHE PATH "Where QuickJS is installed; default: .deps/conda")
set(conda_prefix ${PROJECT_SOURCE_DIR}/.deps/conda)
set(engine_prefix ${conda_prefix})
if(QUICKJS_PREFIX)
  set(engine_prefix ${QUICKJS_PREFIX})
endif()

find_library(quickjs_archive libquickjs.a PATHS ${engine_prefix} PATH_SUFFIXES lib/quickjs lib
             NO_DEFAULT_PATH NO_CACHE)
find_path(quickjs_headers quickjs.h PATHS ${engine_prefix} PATH_SUFFIXES include/quickjs include
          NO_DEFAULT_PATH NO_CACHE)
if(NOT quickjs_archive OR NOT quickjs_headers)
  message(FATAL_ERROR "No libquickjs.a and quickjs.h under ${engine_prefix}")
endif()

add_library(quickjs STATIC IMPORTED)
set_target_properties(quickjs PROPERTIES
  IMPORTED_LOCATION ${quickjs_archive}
  INTERFACE_INCLUDE_DIRECTORIES ${quickjs_headers}
  INTERFACE_LINK_LIBRARIES m)

find_program(GYRE_NODE node HINTS ${conda_prefix}/bin REQUIRED)
set(GYRE_RUN_NODE ${CMAKE_COMMAND} -E env --unset=NODE_EXTRA_CA_CERTS --unset=NODE_OPTIONS ${GYRE_NODE})

# Finds a Node, which patches the engine and gathers the built-in JavaScript.
find_program(GYRE_NODE node HINTS ${PROJECT_SOURCE_DIR}/.deps/conda/bin REQUIRED)
set(GYRE_RUN_NODE ${CMAKE_COMMAND} -E env --unset=NODE_EXTRA_CA_CERTS --unset=NODE_OPTIONS ${GYRE_NODE})

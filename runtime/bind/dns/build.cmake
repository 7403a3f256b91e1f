# Static, since every shared library adds to every start.
find_library(CARES_LIBRARY NAMES libcares.a cares REQUIRED)
target_link_libraries(gyre_runtime PRIVATE ${CARES_LIBRARY})

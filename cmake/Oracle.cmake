# The pinned libuv, as the target `libuv`. Only its own files are copied, since the prefix also
# holds another OpenSSL, zlib and c-ares.
set(oracle ${PROJECT_BINARY_DIR}/libuv)
file(COPY ${GYRE_ORACLE_PREFIX}/include/uv.h ${GYRE_ORACLE_PREFIX}/include/uv DESTINATION ${oracle}/include)
file(COPY ${GYRE_ORACLE_PREFIX}/lib/libuv.so.1 DESTINATION ${oracle}/lib FOLLOW_SYMLINK_CHAIN)
add_library(libuv SHARED IMPORTED)
set_target_properties(libuv PROPERTIES
  IMPORTED_LOCATION ${oracle}/lib/libuv.so.1
  INTERFACE_INCLUDE_DIRECTORIES ${oracle}/include)

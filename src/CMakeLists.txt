# libgyre, shared and static. It needs only libc at run time.
find_library(URING_ARCHIVE liburing.a REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

add_library(gyre_objects OBJECT ${sources})
set_target_properties(gyre_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(gyre_objects PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
# Calls between our own exported functions stay inside the library. The API treats each handle as a
# uv_handle_t too, which strict aliasing forbids.
target_compile_options(gyre_objects PRIVATE -fno-semantic-interposition -fno-plt -fno-strict-aliasing)
target_link_libraries(gyre_objects PRIVATE gyre_warnings)

add_library(gyre_shared SHARED $<TARGET_OBJECTS:gyre_objects>)
set_target_properties(gyre_shared PROPERTIES OUTPUT_NAME gyre SOVERSION 1)
target_include_directories(gyre_shared INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gyre_shared PRIVATE ${URING_ARCHIVE})
target_link_options(gyre_shared PRIVATE LINKER:-Bsymbolic-functions,--exclude-libs,ALL)

add_library(gyre_static STATIC $<TARGET_OBJECTS:gyre_objects>)
set_target_properties(gyre_static PROPERTIES
  OUTPUT_NAME gyre ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(gyre_static INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gyre_static INTERFACE ${URING_ARCHIVE})

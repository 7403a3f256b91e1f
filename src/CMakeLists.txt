# libgyre, shared and static. It needs only libc at run time.
include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ unistd.h GYRE_HAS_GLIBC)
if(GYRE_RUNTIME AND NOT GYRE_HAS_GLIBC)
  message(FATAL_ERROR "The gyre command needs glibc, so add -DGYRE_RUNTIME=OFF to build the library alone.")
endif()
if(NOT GYRE_HAS_GLIBC)
  # clang finds one in musl's CMSG_NXTHDR.
  target_compile_options(gyre_warnings INTERFACE -Wno-sign-compare)
endif()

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
set_target_properties(gyre_shared PROPERTIES OUTPUT_NAME gyre EXPORT_NAME gyre SOVERSION 1)
set(headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include/gyre>)
target_include_directories(gyre_shared INTERFACE ${headers})
target_link_libraries(gyre_shared PRIVATE ${URING_ARCHIVE})
target_link_options(gyre_shared PRIVATE LINKER:-Bsymbolic-functions,--exclude-libs,ALL)

add_library(gyre_static STATIC $<TARGET_OBJECTS:gyre_objects>)
set_target_properties(gyre_static PROPERTIES
  OUTPUT_NAME gyre EXPORT_NAME static ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(gyre_static INTERFACE ${headers})
# The archive may be linked where glibc is older than 2.34, whichever it was built with.
target_link_libraries(gyre_static INTERFACE
  $<BUILD_INTERFACE:${URING_ARCHIVE}> $<INSTALL_INTERFACE:uring> pthread dl)

add_library(gyre::gyre ALIAS gyre_shared)
add_library(gyre::static ALIAS gyre_static)

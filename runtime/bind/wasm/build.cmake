find_library(wabt_library NAMES libwabt.a REQUIRED)
find_path(wabt_headers wabt/config.h REQUIRED)
set(wabt_config ${wabt_headers}/wabt/config.h)
file(STRINGS ${wabt_config} wabt_version REGEX "define WABT_VERSION_STRING")
# adapter.cc, and the encoding of instructions, depend on wabt's insides.
if(NOT wabt_version MATCHES "\"1\\.0\\.3[2-6]")
  message(FATAL_ERROR "The runtime needs wabt 1.0.32 to 1.0.36, but ${wabt_config} has ${wabt_version}")
endif()
target_include_directories(gyre_runtime SYSTEM PRIVATE ${wabt_headers})

add_library(gyre_wabt STATIC ${CMAKE_CURRENT_LIST_DIR}/adapter.cc)
target_include_directories(gyre_wabt SYSTEM PRIVATE ${wabt_headers})
set_target_properties(gyre_wabt PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
# wabt's public interface cannot run one instruction, or use memory that it did not allocate.
target_compile_options(gyre_wabt PRIVATE -fno-access-control -fno-exceptions -fno-rtti
  -Wall -Wextra -Wno-unused-parameter -Wshadow $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:-Werror>)
target_link_libraries(gyre_wabt PRIVATE ${wabt_library})
target_link_options(gyre_wabt INTERFACE -static-libstdc++ -static-libgcc
  LINKER:-T,${CMAKE_CURRENT_LIST_DIR}/wabt.ld)
target_link_libraries(gyre_runtime PRIVATE gyre_wabt)

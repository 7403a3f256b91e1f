# adapter.cc and the instructions' encoding depend on the insides of this release.
find_package(wabt 1.0.32 EXACT CONFIG REQUIRED)
find_library(wabt_library NAMES libwabt.a REQUIRED)

add_library(gyre_wabt STATIC ${CMAKE_CURRENT_LIST_DIR}/adapter.cc)
target_compile_features(gyre_wabt PRIVATE cxx_std_17)
# wabt's public interface cannot run one instruction, or use memory that it did not allocate.
target_compile_options(gyre_wabt PRIVATE -fno-access-control -fno-exceptions -fno-rtti
  -Wall -Wextra -Wno-unused-parameter -Wshadow $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:-Werror>)
target_link_libraries(gyre_wabt PRIVATE ${wabt_library})
target_link_options(gyre_wabt INTERFACE -static-libstdc++ -static-libgcc
  LINKER:-T,${CMAKE_CURRENT_LIST_DIR}/constructors.ld)
target_link_libraries(gyre_runtime PRIVATE gyre_wabt)

# The libraries that the gyre command preloads. They have a folder to themselves, because that
# folder may have to go on LD_LIBRARY_PATH.
set(folder ${PROJECT_BINARY_DIR}/lib/gyre)
include(Platforms.cmake)

function(add_preloaded name)
  add_library(gyre_${name} MODULE ${ARGN})
  set_target_properties(gyre_${name} PROPERTIES
    OUTPUT_NAME gyre-${name}
    C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${folder})
  target_include_directories(gyre_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src
    ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(gyre_${name} PRIVATE gyre_warnings)
  install(TARGETS gyre_${name} DESTINATION lib/gyre)
  add_platform_libraries(gyre_${name} libgyre-${name}.so)
endfunction()

# Lists libuv's functions, in the order of strcmp, for libuv.c.
function(list_functions output)
  file(GLOB headers CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/include/uv.h ${PROJECT_SOURCE_DIR}/include/uv/*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nUV_EXTERN [^(;]*uv_[a-z0-9_]+\\(" found "${text}")
    list(TRANSFORM found REPLACE "^[^(]*[ *\n](uv_[a-z0-9_]+)\\($" "\\1")
    list(APPEND functions ${found})
  endforeach()
  list(SORT functions)
  foreach(function ${functions})
    list(FIND functions ${function} index)
    string(APPEND lines "FUNCTION(${index}, ${function})\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "${lines}")
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(processor x64)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(processor arm64)
else()
  set(processor other)
endif()
# Never built: it shows the linter the files of other processors.
add_library(gyre_processors OBJECT EXCLUDE_FROM_ALL
  empty_arm32.c processor_arm64.c processor_other.c processor_x64.c)
target_link_libraries(gyre_processors PRIVATE gyre_warnings)

# libgyre, plus the code that takes over a program's libuv, the scheduler and the addon for Node's agent.
set(takeover agent_option.c children.c environment.c libuv.c object.c patch.c program.c rebind.c
  processor_${processor}.c bun.c report.c takeover.c hidden_libuv.c unseen.c veneers.c)
add_preloaded(preload $<TARGET_OBJECTS:gyre_objects> $<TARGET_OBJECTS:gyre_scheduler>
  $<TARGET_OBJECTS:gyre_probe> $<TARGET_OBJECTS:gyre_addon> ${takeover})
list_functions(functions.h)
target_include_directories(gyre_preload PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gyre_preload PRIVATE ${URING_ARCHIVE})
set(map ${CMAKE_CURRENT_SOURCE_DIR}/preload.map)
target_link_options(gyre_preload PRIVATE
  LINKER:-Bsymbolic-functions,--exclude-libs,ALL "LINKER:--version-script=${map}")
set_target_properties(gyre_preload PROPERTIES LINK_DEPENDS ${map})
# libgyre calls this too, and must still reach a wrapper that was preloaded before ours.
target_link_options(gyre_preload PRIVATE LINKER:--export-dynamic-symbol=execvpe)
# It runs before a sanitizer is ready to check addresses.
set_source_files_properties(${takeover} PROPERTIES COMPILE_OPTIONS -fno-sanitize=address,thread)

# What the tools preload besides.
foreach(name clock output)
  add_preloaded(${name} $<TARGET_OBJECTS:gyre_${name}_objects>)
  target_link_options(gyre_${name} PRIVATE -fno-sanitize=address,thread)
endforeach()
if(GYRE_LIBC_PARTS)
  # The functions that it stands in for must be there for dlsym() to find.
  target_link_libraries(gyre_clock PRIVATE -Wl,--no-as-needed pthread rt)
endif()

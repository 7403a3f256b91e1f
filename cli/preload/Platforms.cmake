# LD_PRELOAD reaches every child, whatever its loader, so it names lib/gyre/${PLATFORM}/LIBRARY.
# musl does not expand that word, finds no such file and says nothing. glibc puts its name for the
# processor there, and complains unless it finds a library of its own kind: so each name that it
# may use has a folder. An npm package can hold no links, and a copy would be loaded a second time
# as Node's addon, so these libraries are empty: the 64-bit ones send the loader to the real one.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(native_platforms x86_64 haswell xeon_phi)
  set(narrow_platforms i686 i586)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(native_platforms aarch64)
  set(arm32_platform v8l)
  add_library(gyre_empty_arm32 OBJECT empty_arm32.c)
  target_compile_options(gyre_empty_arm32 PRIVATE -fno-lto -fno-sanitize=all)
else()
  set(native_platforms ${CMAKE_SYSTEM_PROCESSOR})
endif()

# The other arguments are a command that writes the file whose name is added to it.
function(add_platform_file target platform file)
  set(output ${folder}/${platform}/${file})
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}/${platform}
    COMMAND ${ARGN} ${output}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  install(FILES ${output} DESTINATION lib/gyre/${platform})
endfunction()

# Every child maps one, so it has as few segments as can be. No flag of the build applies to it.
function(add_empty_library target platform file)
  add_platform_file(${target} ${platform} ${file} ${CMAKE_C_COMPILER} -shared -nostdlib -s
    -Wl,-z,noexecstack,-z,noseparate-code,-z,norelro ${ARGN} -x c /dev/null -o)
endfunction()

function(add_platform_libraries target file)
  foreach(platform ${native_platforms})
    # A filter's library takes its place in the search for symbols. One that it merely needed would
    # come after the C library, and could stand in for none of its functions.
    add_empty_library(${target} ${platform} ${file} "-Wl,--filter,$ORIGIN/../${file}")
  endforeach()
  foreach(platform ${narrow_platforms})
    add_empty_library(${target} ${platform} ${file} -m32)
  endforeach()
  if(arm32_platform)
    set(object $<TARGET_OBJECTS:gyre_empty_arm32>)
    add_platform_file(${target} ${arm32_platform} ${file} ${CMAKE_OBJCOPY} -O binary -j .library ${object})
    add_custom_command(OUTPUT ${folder}/${arm32_platform}/${file} APPEND DEPENDS gyre_empty_arm32 ${object})
  endif()
endfunction()

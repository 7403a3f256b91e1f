# Static, since loading five more shared libraries would cost every start half a millisecond.
foreach(name z brotlienc brotlidec brotlicommon zstd)
  find_library(${name}_library NAMES lib${name}.a lib${name}-static.a ${name} REQUIRED)
  target_link_libraries(gyre_runtime PRIVATE ${${name}_library})
endforeach()
target_link_libraries(gyre_runtime PRIVATE m)

# Runs after the manual is installed, and turns its links into the source tree into plain words.
file(GLOB_RECURSE pages "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/doc/gyre/*.md")
set(folders "bench|cli|engine|include|runtime|src|test|tools")
foreach(page ${pages})
  file(READ "${page}" text)
  string(REGEX REPLACE "\\[([^]]*)\\]\\((\\.\\./)+(${folders})(/[^)]*)?\\)" "\\1" text "${text}")
  file(WRITE "${page}" "${text}")
endforeach()

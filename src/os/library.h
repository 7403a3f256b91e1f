// The program and the shared libraries that it has loaded.
#ifndef GYRE_OS_LIBRARY_H
#define GYRE_OS_LIBRARY_H

#include <stdint.h>

typedef struct {
  const char *path;  // the loader's own; null if no file is loaded there
  uintptr_t address; // as the file's symbols give it
} gy_file_address;

gy_file_address gy_file_address_of(uintptr_t address);

#endif

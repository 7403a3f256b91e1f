// How `gyre exec` tells the preloaded library which program the user named.
#ifndef GYRE_PRELOAD_NAMED_H
#define GYRE_PRELOAD_NAMED_H

#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAMED_VARIABLE "GYRE_NAMED"

enum {
  NAMED_IDENTITY_BYTES = 64
};

// The variable's value for this process while it runs the executable that has this status.
static inline void format_identity(char identity[NAMED_IDENTITY_BYTES], const struct stat *status) {
  snprintf(identity, NAMED_IDENTITY_BYTES, "%d:%ju:%ju", getpid(), (uintmax_t)status->st_dev,
           (uintmax_t)status->st_ino);
}

#endif

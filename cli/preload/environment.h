// Takes out of a child's LD_PRELOAD those of our libraries that its loader could not open, and
// would complain of: after chroot() or setuid(), for example. Node's agent goes with them, if
// that cannot be read either. Safe in the child of a vfork().
#ifndef GYRE_PRELOAD_ENVIRONMENT_H
#define GYRE_PRELOAD_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

// Whether a program started with `env` could not load one of our libraries.
bool environment_loses_preload(char *const *env);

// The room that a corrected copy needs, in bytes; 0 if the environment can stay as it is.
size_t environment_copy_bytes(char *const *env);

char *const *environment_correct(char *const *env, void *room);

#endif

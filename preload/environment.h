// Takes out of a child's LD_PRELOAD those of our libraries that its loader could not open, and
// would complain of: after chroot() or setuid(), for example. Safe in the child of a vfork().
#ifndef GYRE_PRELOAD_ENVIRONMENT_H
#define GYRE_PRELOAD_ENVIRONMENT_H

#include <stddef.h>

// The room that a corrected copy needs, in bytes; 0 if the environment can stay as it is.
size_t environment_copy_bytes(char *const *env);

char *const *environment_correct(char *const *env, void *room);

#endif

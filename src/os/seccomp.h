// What can be known of the filters on this thread's system calls.
#ifndef GYRE_OS_SECCOMP_H
#define GYRE_OS_SECCOMP_H

#include <stdbool.h>

// Whether it has, or may have, a filter that was made for this program. One that the first process
// has too is a container's, which is made for any program and refuses calls with an error.
bool gy_has_own_seccomp_filter(void);

#endif

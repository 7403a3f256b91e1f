// Knows whether fork() would run code that is not ours.
#ifndef GYRE_OS_FORK_HANDLERS_H
#define GYRE_OS_FORK_HANDLERS_H

#include <stdbool.h>

// pthread_atfork() for our own handlers, which a child that only executes a program can do without.
int gy_at_fork(void (*prepare)(void), void (*parent)(void), void (*child)(void));

// False only if it is certain that nobody else has registered a handler.
bool gy_may_have_fork_handlers(void);

#endif

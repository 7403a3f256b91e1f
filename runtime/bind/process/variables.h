/* The environment variables of a thread: the process's own, or a set that only workers see. */
#ifndef RT_BIND_PROCESS_VARIABLES_H
#define RT_BIND_PROCESS_VARIABLES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct rt_variables rt_variables;

/* NULL stands for the process's own, here and below. */
extern _Thread_local rt_variables *rt_thread_variables;

/* An empty set, or NULL if there is no memory. */
rt_variables *rt_variables_new(void);
rt_variables *rt_variables_hold(rt_variables *set);
void rt_variables_release(rt_variables *set);

/* A NULL `value` removes it. */
void rt_variables_set(rt_variables *set, const char *name, const char *value);

/* A copy of the value, from malloc, or NULL. */
char *rt_variables_get(rt_variables *set, const char *name);

/* A copy of the names, from malloc, each with its NUL, and then an empty one. */
char *rt_variables_names(rt_variables *set);

#endif

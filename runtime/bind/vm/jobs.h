/* Realms that have a microtask queue of their own: node:vm's `microtaskMode`. */
#ifndef RT_BIND_VM_JOBS_H
#define RT_BIND_VM_JOBS_H

#include <quickjs.h>

/* From now on the realm's jobs wait for rt_run_own_jobs. */
int rt_give_own_jobs(JSContext *realm);

/* Drains that queue, if the realm has one. */
int rt_run_own_jobs(JSContext *realm);

#endif

/* Stopping JavaScript that runs too long. The runtime owns the engine's one interrupt handler. */
#ifndef RT_CORE_INTERRUPT_H
#define RT_CORE_INTERRUPT_H

#include <quickjs.h>
#include <stdbool.h>
#include <stdint.h>

void rt_watch_interrupts(JSRuntime *engine);

/* For C that runs long: throws what no script can catch if it is time to stop. */
int rt_check_interrupt(JSContext *ctx);

/* Calls `run`, stopping its JavaScript after `timeout_ms` unless that is 0, and on SIGINT if asked.
 */
JSValue rt_run_bounded(JSContext *ctx, JSValue (*run)(JSContext *ctx, void *data), void *data,
                       uint32_t timeout_ms, bool stops_on_sigint);

#endif

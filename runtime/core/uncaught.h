/* Exceptions and rejections that nothing handled. */
#ifndef RT_CORE_UNCAUGHT_H
#define RT_CORE_UNCAUGHT_H

#include <quickjs.h>
#include <stdbool.h>

/* Hands the pending exception to the process's listeners. Returns only if they handled it. */
void rt_report_uncaught(void);

/* TAKES the async context of a call that threw, for those listeners to run in. */
void rt_note_throwing_context(JSValue context);

void rt_track_rejections(JSRuntime *engine);

/* Reports promises that were rejected with no handler, or got one after such a report. Returns
 * whether that ran any JavaScript. */
bool rt_report_rejections(void);

/* Stops tracking the promises rejected with `reason`, which the engine made for a module's body. */
void rt_forget_rejections(JSValueConst reason);

#endif

/* Each adds its share of the binding's exports. */
#ifndef RT_BIND_PROCESS_PARTS_H
#define RT_BIND_PROCESS_PARTS_H

#include "core/runtime.h"

int rt_export_environment(JSContext *ctx, JSValueConst exports);
int rt_export_credentials(JSContext *ctx, JSValueConst exports);
int rt_export_usage(JSContext *ctx, JSValueConst exports);
int rt_export_output(JSContext *ctx, JSValueConst exports);

/* Blocks until the backlogs of stdout and stderr are written. */
void rt_flush_output(void);

#endif

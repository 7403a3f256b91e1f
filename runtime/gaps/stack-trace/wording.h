#ifndef RT_GAPS_STACK_TRACE_WORDING_H
#define RT_GAPS_STACK_TRACE_WORDING_H

#include <quickjs.h>

/* Gives an error that the engine has just raised the message and type that V8 would. */
void rt_reword_error(JSContext *ctx, JSValueConst error, const char *message);

#endif

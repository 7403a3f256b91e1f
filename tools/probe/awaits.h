// The program's pending awaits. They show what a request waits for, and what was left undone when
// the loop ran dry.
#ifndef GYRE_PROBE_AWAITS_H
#define GYRE_PROBE_AWAITS_H

#include <gyre.h>
#include <stdbool.h>

#include "probe/stack.h"

// For a promise that is being made, or a reaction that is being added: the stack, if it reaches the
// program and the budget allows; else 0.
gyre_text probe_promise_site(probe_stack *stack, bool is_reaction);

// A cause is what a task is run for: the id of an await or of a request, or 0.
uint32_t probe_cause(void);
// Adds a reaction at `site`, which may be 0, and returns its cause. The flags of `stack` say which
// kind it is. `promise` is where its promise was made.
uint32_t probe_await(gyre_text site, gyre_text promise, const probe_stack *stack);
// A task begins, or with 0 ends.
void probe_resume(uint32_t cause);

// For an engine that pays for every promise while it reports them: whether it should, after that
// many more. When that turns false, the awaits outside requests are forgotten, since their
// ends will go unseen.
bool probe_should_follow(bool is_following, unsigned promises);

#endif

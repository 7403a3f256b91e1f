// The thread that prompts samples.
#ifndef GYRE_PROBE_TICKER_H
#define GYRE_PROBE_TICKER_H

// Calls `tick` every few milliseconds, for good. If no thread can be had, reports name fewer
// functions.
void probe_start_ticker(void (*tick)(void));

#endif

// Follows HTTP requests from their arrival to the head of their response, and sums up their waits.
#ifndef GYRE_PROBE_REQUESTS_H
#define GYRE_PROBE_REQUESTS_H

#include "probe/budget.h"
#include "record/recorder.h"

// Begins one, which the running code then works for. Returns its id, or 0.
uint32_t probe_request(const char *method, const char *target);
void probe_response(uint32_t id);
bool probe_has_served(void);
bool probe_is_open(const gy_recorder *recorder, uint32_t id);

// Has the running code work for that request, or for none.
void probe_enter_request(gy_recorder *recorder, uint32_t id);
// The last place in the program's own code at which the running request was seen.
gyre_text probe_last_site(const gy_recorder *recorder);
void probe_note_site(const gy_recorder *recorder, gyre_text origin);
// Which allowance the promises of the running code come out of.
probe_use probe_promise_use(const gy_recorder *recorder);
// Whether a request to a route that has been slow is open.
bool probe_has_suspects(void);
// Notes that some of that request's waits, or with 0 those of all open ones, go unseen.
void probe_lose_track(gy_recorder *recorder, uint32_t id);
// Adds a wait that has just ended to its request's.
void probe_charge_wait(gy_recorder *recorder, const gy_event *await);

// These tell a long poll, which sets itself a deadline and waits to be woken, from slow work.
void probe_note_deadline(double delay_ms);
void probe_note_race(gy_recorder *recorder);

#endif

// The pool's threads and the queue that feeds them.
#ifndef GYRE_POOL_WORKERS_H
#define GYRE_POOL_WORKERS_H

#include "pool/pool.h"

// Starts the threads if this is the first job.
int gy_workers_enqueue(gy_job *job);

// Takes a job out of the queue. False if it has begun.
bool gy_workers_withdraw(gy_job *job);

// Ends the threads once the queue is empty.
void gy_workers_shutdown(void);

// The number of regular threads, once there has been a job.
unsigned gy_workers_size(void);

#endif

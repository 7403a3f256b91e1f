#ifndef GYRE_RECORD_JOB_NAME_H
#define GYRE_RECORD_JOB_NAME_H

#include "pool/pool.h"

// What a job does, in one word: "stat", "getaddrinfo", "work".
const char *gy_job_name(gy_job *job);
const char *gy_file_operation_name(const uv_fs_t *req);

#endif

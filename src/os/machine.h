#ifndef GYRE_OS_MACHINE_H
#define GYRE_OS_MACHINE_H

// uv_uptime(), but for what a tool may add to it.
int gy_uptime(double *uptime);

#endif

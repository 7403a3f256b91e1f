/* Restores the terminal's original mode, however the process ends. */
#ifndef RT_CORE_TERMINAL_H
#define RT_CORE_TERMINAL_H

/* Call before changing a terminal's mode. */
void rt_guard_terminal(void);

/* Call when the program has stopped catching a signal. */
void rt_renew_terminal_guard(void);

#endif

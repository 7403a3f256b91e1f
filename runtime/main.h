/* The runtime's entry point. */
#ifndef RT_MAIN_H
#define RT_MAIN_H

/* Does what `node` would with these arguments, then ends the process through rt_exit. */
int rt_main(int argc, char **argv);

#endif

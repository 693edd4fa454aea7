/* The process and the machine that it runs on. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Call first in main(). Afterwards `*argv` is UTF-8, the standard streams pass bytes unchanged, a
 * console understands UTF-8 and colour, sockets can be opened, and a write to a closed pipe or past
 * a file size limit fails instead of ending the process. */
void os_process_init(int *argc, char ***argv);

/* The number of cores that this process may use: at least 1. */
unsigned os_core_count(void);

/* Fills `bytes` from the system's secure generator. False if that is unavailable. */
bool os_random_bytes(void *bytes, size_t size);

/* Lets the process hold as many sockets and files as the system permits it to ask for. */
void os_raise_open_file_limit(void);

typedef enum os_thread_pace {
    OS_THREAD_PROMPT,  /* does little, and should get a core the moment that it wakes */
    OS_THREAD_PATIENT, /* does much, and gives way to a prompt thread */
    OS_THREAD_MODEST,  /* can fall behind: it gives way to other programs too */
} os_thread_pace;

/* Tells the scheduler about the calling thread. Needs no privilege, and may have no effect. */
void os_thread_set_pace(os_thread_pace pace);

/* Lets another thread that is waiting for this core run first. */
void os_thread_give_way(void);

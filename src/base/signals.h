/* What signal handlers need, which is the program's one piece of global state. */
#ifndef BASE_SIGNALS_H
#define BASE_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <termios.h>

/* From now on the signal only raises a flag, and interrupts a blocked system call. */
void signals_catch(int number);
/* Whether the signal came since the last call. */
bool signals_take(int number);
bool signals_pending(int number);

/* Until resumed, the signal is pending where it would have ended the program; a second one still does. */
void signals_postpone(int number);
/* Ends the program if it came meanwhile. */
void signals_resume(int number);

/* Until released, a fatal signal or a lack of memory writes `reset` to the terminal and restores `modes`. */
void signals_guard_terminal(int fd, const struct termios *modes, const char *reset);
void signals_release_terminal(void);

/* Such an end also removes this unfinished file. The path is borrowed until the next call; NULL for none. */
void signals_guard_file(const char *path);
/* Likewise a folder and the files in it. */
void signals_guard_folder(const char *path);
/* Such an end first calls `stop`, which must be safe in a handler. Any thread may ask for that. */
void signals_guard_children(void (*stop)(void));
/* What must happen before a sudden end, and only then. A handler may call it. */
void signals_clean_up(void);
/* That, and then the end by this signal. */
_Noreturn void signals_die(int number);

#endif

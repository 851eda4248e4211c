/* The standard streams. They are the caller's, so their flags stay as they are, and a timer cuts short a call that blocks. */
#pragma once
#include "system.h"

#define TIMER_SIGNAL 62

/* Each waits a moment at most, and returns a count or the negated errno, which is EAGAIN if nothing could be moved. */
long write_some(int stream, const char *bytes, size_t count);
long read_some(char *bytes, size_t room);

/* Writes the start of the text to standard error, unless that would block. */
void write_error_if_room(const char *text, size_t count);

/* Whether the last text where standard error leads has no end of line. */
bool error_is_in_mid_line(void);

"""Exit statuses."""

ANSWERED = 0
FAULT = 1
BAD_INPUT = 2
LIMIT = 3
SIGNALLED = 128  # plus the number of the signal
INTERRUPTED = 130  # as shells report SIGINT
CLOSED_PIPE = 141  # as shells report SIGPIPE

"""Plays a user at an interactive bash on a pseudo-terminal of 24 rows and 100 columns.

Each argument is a step: '<TEXT' types the text, and '>TEXT' waits until the terminal shows it,
after whatever the last such step found. '=ROWS COLUMNS' resizes the window. Typing is not echoed.
A step that waits in vain fails.
"""
import os
import pty
import select
import sys
import termios
import time

PATIENCE_SECONDS = 90

terminal, shells_side = pty.openpty()
# Before anything is typed, or a step could find its text in the echo.
modes = termios.tcgetattr(shells_side)
modes[3] &= ~termios.ECHO
termios.tcsetattr(shells_side, termios.TCSANOW, modes)
shell = os.fork()
if shell == 0:
    os.login_tty(shells_side)
    os.execvp("bash", ["bash", "-c", "stty rows 24 cols 100; exec bash --norc --noediting +o history -i"])
os.close(shells_side)

shown = b""
found = 0
for step in sys.argv[1:]:
    text = os.fsencode(step[1:])
    if step[0] == "<":
        os.write(terminal, text)
        continue
    if step[0] == "=":
        termios.tcsetwinsize(terminal, tuple(map(int, text.split())))
        continue
    deadline = time.monotonic() + PATIENCE_SECONDS
    while text not in shown[found:]:
        if not select.select([terminal], [], [], max(0, deadline - time.monotonic()))[0]:
            sys.exit(f"waited in vain for {text} after {shown[:found]} in {shown[found:]}")
        shown += os.read(terminal, 65536)
    found = shown.index(text, found) + len(text)
os.close(terminal)
os.waitpid(shell, 0)

/** The user's terminal for {@code --tty}, as a head reaches it in its own process or in a DVM's client. */
@NullMarked
package dev.muster.server.terminal;

import org.jspecify.annotations.NullMarked;

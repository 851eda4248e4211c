/** {@code muster daemon}. */
@NullMarked
package dev.muster.cli.daemon;

import org.jspecify.annotations.NullMarked;

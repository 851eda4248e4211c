/** {@code muster restart}. */
@NullMarked
package dev.muster.cli.restart;

import org.jspecify.annotations.NullMarked;

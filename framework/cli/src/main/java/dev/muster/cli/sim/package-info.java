/** {@code muster sim}. */
@NullMarked
package dev.muster.cli.sim;

import org.jspecify.annotations.NullMarked;

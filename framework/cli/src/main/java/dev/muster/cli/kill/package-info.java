/** {@code muster kill}. */
@NullMarked
package dev.muster.cli.kill;

import org.jspecify.annotations.NullMarked;

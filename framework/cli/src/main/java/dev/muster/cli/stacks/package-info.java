/** {@code muster stacks}. */
@NullMarked
package dev.muster.cli.stacks;

import org.jspecify.annotations.NullMarked;

/** Writes the results of commands. */
@NullMarked
package dev.muster.cli.text;

import org.jspecify.annotations.NullMarked;

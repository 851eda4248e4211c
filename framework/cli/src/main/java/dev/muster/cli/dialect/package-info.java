/** Reads a command line that may be written for another launcher. */
@NullMarked
package dev.muster.cli.dialect;

import org.jspecify.annotations.NullMarked;

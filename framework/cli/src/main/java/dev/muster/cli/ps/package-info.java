/** {@code muster ps}. */
@NullMarked
package dev.muster.cli.ps;

import org.jspecify.annotations.NullMarked;

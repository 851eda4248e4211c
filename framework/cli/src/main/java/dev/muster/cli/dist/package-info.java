/** {@code muster dist}. */
@NullMarked
package dev.muster.cli.dist;

import org.jspecify.annotations.NullMarked;

/** {@code muster map}. */
@NullMarked
package dev.muster.cli.map;

import org.jspecify.annotations.NullMarked;

/** The oob-stdio component. */
@NullMarked
package dev.muster.oob.stdio;

import org.jspecify.annotations.NullMarked;

/** The compress-none component. */
@NullMarked
package dev.muster.compress.none;

import org.jspecify.annotations.NullMarked;

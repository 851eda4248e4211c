/** The rmaps-round-robin component. */
@NullMarked
package dev.muster.rmaps.roundrobin;

import org.jspecify.annotations.NullMarked;

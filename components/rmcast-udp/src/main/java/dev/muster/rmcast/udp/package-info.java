/** The rmcast-udp component. */
@NullMarked
package dev.muster.rmcast.udp;

import org.jspecify.annotations.NullMarked;

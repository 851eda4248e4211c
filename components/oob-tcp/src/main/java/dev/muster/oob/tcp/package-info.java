/** The oob-tcp component. */
@NullMarked
package dev.muster.oob.tcp;

import org.jspecify.annotations.NullMarked;

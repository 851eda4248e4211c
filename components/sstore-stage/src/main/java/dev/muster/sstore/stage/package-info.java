/** The sstore-stage component. */
@NullMarked
package dev.muster.sstore.stage;

import org.jspecify.annotations.NullMarked;

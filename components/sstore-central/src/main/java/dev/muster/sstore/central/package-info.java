/** The sstore-central component. */
@NullMarked
package dev.muster.sstore.central;

import org.jspecify.annotations.NullMarked;

/** The filem-broadcast component. */
@NullMarked
package dev.muster.filem.broadcast;

import org.jspecify.annotations.NullMarked;

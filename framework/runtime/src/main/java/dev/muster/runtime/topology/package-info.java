/** Both ends of reading the full topology of a host. */
@NullMarked
package dev.muster.runtime.topology;

import org.jspecify.annotations.NullMarked;

/** The topology-hwloc component. */
@NullMarked
package dev.muster.topology.hwloc;

import org.jspecify.annotations.NullMarked;

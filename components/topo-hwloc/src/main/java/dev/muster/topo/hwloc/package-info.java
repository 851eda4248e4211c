/** The topo-hwloc component. */
@NullMarked
package dev.muster.topo.hwloc;

import org.jspecify.annotations.NullMarked;

/** The topo-xml component. */
@NullMarked
package dev.muster.topo.xml;

import org.jspecify.annotations.NullMarked;

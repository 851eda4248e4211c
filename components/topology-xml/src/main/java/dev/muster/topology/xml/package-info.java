/** The topology-xml component. */
@NullMarked
package dev.muster.topology.xml;

import org.jspecify.annotations.NullMarked;

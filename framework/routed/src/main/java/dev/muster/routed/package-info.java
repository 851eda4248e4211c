/** The routed framework: the next hop, and the tree. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.routed;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

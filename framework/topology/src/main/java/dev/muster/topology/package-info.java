/** The topology framework: where the full topology of a host comes from. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.topology;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

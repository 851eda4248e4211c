/** The sensor framework: liveness, and the use of resources. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.sensor;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

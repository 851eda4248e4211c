/** A way to write an rmcast component that only moves fragments of messages. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.rmcast.carrier;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

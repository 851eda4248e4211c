/** An sstore for an object service, whose author writes only the calls of {@link ObjectStore}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.snapshots.objects;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

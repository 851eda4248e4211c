/** What sstore components share: the ranks' folders ({@link AbstractStore}), packing, and the stored format. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.snapshots;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

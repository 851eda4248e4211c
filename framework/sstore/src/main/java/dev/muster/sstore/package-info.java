/** The sstore framework: where snapshots are kept, and how the files that ranks save get there and back. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.sstore;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

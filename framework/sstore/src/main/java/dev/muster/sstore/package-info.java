/** The sstore framework: how the files that ranks save reach the snapshot folder, and come back. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.sstore;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

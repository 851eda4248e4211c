/** The compress framework: how the files of a snapshot are packed. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.compress;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

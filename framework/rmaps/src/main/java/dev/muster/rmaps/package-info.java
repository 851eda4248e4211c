/** The rmaps framework: which rank goes where. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.rmaps;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

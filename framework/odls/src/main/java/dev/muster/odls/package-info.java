/** The odls framework: how ranks are started and ended. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.odls;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/** What every protocol of Muster is built from: frames, typed messages and credit. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.core.protocol;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

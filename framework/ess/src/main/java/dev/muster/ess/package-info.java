/** The ess framework: how a Java rank learns who it is. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.ess;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

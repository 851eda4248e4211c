/** The plm framework: how daemons are started. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.plm;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

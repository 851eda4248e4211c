/** The ras framework: which nodes and slots a job has. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.ras;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/** The grpcomm framework: barrier and allgather. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.grpcomm;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

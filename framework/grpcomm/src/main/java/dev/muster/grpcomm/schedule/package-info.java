/** A way to write a collective as a schedule of steps, with no protocol of its own. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.grpcomm.schedule;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

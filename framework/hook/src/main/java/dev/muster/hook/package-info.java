/** The hook framework: what runs before and after a job, and changes how its ranks start. Start at {@link Hook}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.hook;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/** The iof framework: where output goes. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.iof;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

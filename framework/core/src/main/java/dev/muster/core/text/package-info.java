/** Text that stands for bytes. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.core.text;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

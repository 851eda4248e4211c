/** The stacks framework: the ways to see where a running rank is. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.stacks;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

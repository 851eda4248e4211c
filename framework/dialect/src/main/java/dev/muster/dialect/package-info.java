/** The dialect framework: it reads another launcher's options, variables and files. Start at {@link Dialect}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.dialect;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

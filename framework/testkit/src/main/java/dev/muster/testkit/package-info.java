/** One contract test per framework, and the stand-ins that they run on. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.testkit;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

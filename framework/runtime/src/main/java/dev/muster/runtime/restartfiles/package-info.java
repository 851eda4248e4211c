/** The restart files that a program writes by itself: which count as finished, and which belong together. */
@Export(attribute = {"muster=internal", "mandatory:=muster"})
@Version("1.0.0")
@NullMarked
package dev.muster.runtime.restartfiles;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

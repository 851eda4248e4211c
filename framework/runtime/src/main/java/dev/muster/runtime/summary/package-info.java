/** Failures of many ranks or hosts, grouped into one message. */
@Export(attribute = {"muster=internal", "mandatory:=muster"})
@Version("1.0.0")
@NullMarked
package dev.muster.runtime.summary;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/** The queue of outgoing frames that the built-in oob components share. */
@Export(attribute = {"muster=internal", "mandatory:=muster"})
@Version("1.0.0")
@NullMarked
package dev.muster.oob.framing;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/** The queue of outgoing frames, for a transport that carries them on a stream of bytes. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.oob.framing;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

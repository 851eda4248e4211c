/** For hooks whose library has all ranks connect to a server in rank 0. Start at {@link Rendezvous}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.hook.rendezvous;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

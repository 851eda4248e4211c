/** What a node does for its components: it runs programs and blocking work, and keeps files. Start at {@link Services}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.services;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

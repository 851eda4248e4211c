/** {@code --preload-muster}: sends Muster and a Java runtime through a login, and keeps that copy on the other side. */
@NullMarked
package dev.muster.server.preload;

import org.jspecify.annotations.NullMarked;

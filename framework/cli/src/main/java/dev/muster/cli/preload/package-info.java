/** The file work of {@code --preload-binary} and {@code --preload-files}. */
@NullMarked
package dev.muster.cli.preload;

import org.jspecify.annotations.NullMarked;

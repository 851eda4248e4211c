/** The compress-zstd component. */
@NullMarked
package dev.muster.compress.zstd;

import org.jspecify.annotations.NullMarked;

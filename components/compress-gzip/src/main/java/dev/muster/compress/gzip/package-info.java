/** The compress-gzip component. */
@NullMarked
package dev.muster.compress.gzip;

import org.jspecify.annotations.NullMarked;

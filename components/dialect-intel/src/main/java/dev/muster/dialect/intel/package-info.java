/** The dialect-intel component. */
@NullMarked
package dev.muster.dialect.intel;

import org.jspecify.annotations.NullMarked;

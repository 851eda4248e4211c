/** The dialect-ompi component. */
@NullMarked
package dev.muster.dialect.ompi;

import org.jspecify.annotations.NullMarked;

/** The dialect-pals component. */
@NullMarked
package dev.muster.dialect.pals;

import org.jspecify.annotations.NullMarked;

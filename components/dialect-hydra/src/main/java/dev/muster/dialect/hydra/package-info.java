/** The dialect-hydra component. */
@NullMarked
package dev.muster.dialect.hydra;

import org.jspecify.annotations.NullMarked;

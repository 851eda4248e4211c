/** The iof-json component. */
@NullMarked
package dev.muster.iof.json;

import org.jspecify.annotations.NullMarked;

/** A processing element that Cray's aprun started. */
@NullMarked
package dev.muster.ess.alps;

import org.jspecify.annotations.NullMarked;

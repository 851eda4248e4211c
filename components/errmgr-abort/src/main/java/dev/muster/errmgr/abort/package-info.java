/** The errmgr-abort component. */
@NullMarked
package dev.muster.errmgr.abort;

import org.jspecify.annotations.NullMarked;

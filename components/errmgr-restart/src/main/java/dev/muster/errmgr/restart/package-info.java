/** The errmgr-restart component. */
@NullMarked
package dev.muster.errmgr.restart;

import org.jspecify.annotations.NullMarked;

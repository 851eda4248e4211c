/** The errmgr-continue component. */
@NullMarked
package dev.muster.errmgr.carryon;

import org.jspecify.annotations.NullMarked;

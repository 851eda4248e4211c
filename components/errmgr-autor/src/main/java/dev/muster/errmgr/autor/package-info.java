/** The errmgr-autor component. */
@NullMarked
package dev.muster.errmgr.autor;

import org.jspecify.annotations.NullMarked;

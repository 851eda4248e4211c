/** The grpcomm-recdub component. */
@NullMarked
package dev.muster.grpcomm.recdub;

import org.jspecify.annotations.NullMarked;

/** The grpcomm-bruck component. */
@NullMarked
package dev.muster.grpcomm.bruck;

import org.jspecify.annotations.NullMarked;

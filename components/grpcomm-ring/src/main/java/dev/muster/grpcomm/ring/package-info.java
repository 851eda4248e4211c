/** The grpcomm-ring component. */
@NullMarked
package dev.muster.grpcomm.ring;

import org.jspecify.annotations.NullMarked;

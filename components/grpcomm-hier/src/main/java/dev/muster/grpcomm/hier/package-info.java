/** The grpcomm-hier component. */
@NullMarked
package dev.muster.grpcomm.hier;

import org.jspecify.annotations.NullMarked;

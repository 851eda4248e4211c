/** The grpcomm-tree component. */
@NullMarked
package dev.muster.grpcomm.tree;

import org.jspecify.annotations.NullMarked;

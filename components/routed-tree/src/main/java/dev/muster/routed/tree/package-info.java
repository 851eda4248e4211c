/** The routed-tree component. */
@NullMarked
package dev.muster.routed.tree;

import org.jspecify.annotations.NullMarked;

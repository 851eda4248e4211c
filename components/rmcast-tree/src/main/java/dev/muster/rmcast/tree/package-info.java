/** The rmcast-tree component. */
@NullMarked
package dev.muster.rmcast.tree;

import org.jspecify.annotations.NullMarked;

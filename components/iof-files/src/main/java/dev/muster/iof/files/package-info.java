/** The iof-files component. */
@NullMarked
package dev.muster.iof.files;

import org.jspecify.annotations.NullMarked;

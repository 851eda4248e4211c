/** The functions that libpmix calls, each of which reads its arguments and hands them to a served job. */
@NullMarked
package dev.muster.pmi.pmix.upcalls;

import org.jspecify.annotations.NullMarked;

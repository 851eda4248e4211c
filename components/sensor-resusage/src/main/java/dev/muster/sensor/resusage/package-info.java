/** The sensor-resusage component. */
@NullMarked
package dev.muster.sensor.resusage;

import org.jspecify.annotations.NullMarked;

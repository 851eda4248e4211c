/** The sensor-heartbeat component. */
@NullMarked
package dev.muster.sensor.heartbeat;

import org.jspecify.annotations.NullMarked;

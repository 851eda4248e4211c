# How daemons reach each other.
dev.muster.oob-stdio
dev.muster.oob-tcp
dev.muster.sensor-heartbeat

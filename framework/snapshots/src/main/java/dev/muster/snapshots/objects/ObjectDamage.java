package dev.muster.snapshots.objects;

import java.io.IOException;

/** The service has answered, and an object is missing or wrong. Any other failure says nothing about a snapshot. */
final class ObjectDamage extends IOException {
    private static final long serialVersionUID = 1L;

    ObjectDamage(String damage) {
        super(damage);
    }
}

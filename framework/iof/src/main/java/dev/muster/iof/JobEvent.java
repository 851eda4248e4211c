package dev.muster.iof;

import java.time.Instant;
import java.util.Map;

/**
 * Something that happened to a job.
 *
 * @param name such as "rankExit"
 * @param fields its strings and numbers, by name
 */
public record JobEvent(String name, Instant time, Map<String, Object> fields) {}

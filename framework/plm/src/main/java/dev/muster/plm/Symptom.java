package dev.muster.plm;

/**
 * A way in which a launcher is known to fail, for {@code muster doctor}.
 *
 * @param words what the launcher's last lines then contain; empty matches any failure
 * @param step what has failed, in a word or two that follow "FAILED at"
 * @param remedy what the user should do about it
 */
public record Symptom(String words, String step, String remedy) {}

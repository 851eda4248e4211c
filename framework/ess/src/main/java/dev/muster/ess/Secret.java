package dev.muster.ess;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.security.GeneralSecurityException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** What the ranks of a job without daemons are given in order to know each other. */
final class Secret {
    private static final String VALUE = "MUSTER_ESS_SECRET";
    private static final String FILE = "MUSTER_ESS_SECRET_FILE";
    private static final String HMAC = "HmacSHA256";
    private static final int MIN_BYTES = 16;
    private static final int MAX_BYTES = 64 << 10;
    private static final String MAKE_ONE = "Make one with: head -c 24 /dev/urandom | base64";

    private Secret() {}

    /** Ranks that describe the job differently get different keys, and so never take each other's messages. */
    static Bytes keyFor(LauncherVariables variables, Bytes description) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(read(variables).toArray(), HMAC));
            return Bytes.wrap(mac.doFinal(description.toArray()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + HMAC, e);
        }
    }

    private static Bytes read(LauncherVariables variables) {
        Optional<String> value = variables.optional(VALUE);
        Optional<String> file = variables.optional(FILE);
        if (value.isPresent() == file.isPresent()) {
            throw new Refusal(
                    value.isPresent()
                            ? "both " + VALUE + " and " + FILE + " are set"
                            : "neither " + VALUE + " nor " + FILE + " is set, and ranks without daemons need a secret",
                    "Give every rank the same secret in one of them. " + MAKE_ONE);
        }
        Bytes secret = value.isPresent() ? Bytes.utf8(value.get()) : fromFile(file.orElseThrow());
        if (secret.length() < MIN_BYTES) {
            throw new Refusal(
                    "the secret in " + (value.isPresent() ? VALUE : FILE) + " is shorter than " + MIN_BYTES + " bytes",
                    MAKE_ONE);
        }
        return secret;
    }

    private static Bytes fromFile(String name) {
        String subject = FILE + " names '" + name + "', which ";
        try {
            Path file = Path.of(name);
            PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
            if (!attributes.isRegularFile() || attributes.size() > MAX_BYTES) {
                throw new Refusal(subject + "is no plain file of at most " + MAX_BYTES + " bytes", MAKE_ONE);
            }
            if (!Collections.disjoint(
                    attributes.permissions(),
                    EnumSet.of(
                            PosixFilePermission.GROUP_READ,
                            PosixFilePermission.GROUP_WRITE,
                            PosixFilePermission.OTHERS_READ,
                            PosixFilePermission.OTHERS_WRITE))) {
                throw new Refusal(subject + "other users can read or change", "Make it private: chmod 600 " + name);
            }
            return Bytes.latin1(Files.readString(file, ISO_8859_1).strip());
        } catch (IOException | InvalidPathException e) {
            throw new Refusal(
                    subject + (e instanceof NoSuchFileException ? "does not exist" : "cannot be read"),
                    "Put a file that only you can read at that path on every host.");
        }
    }
}

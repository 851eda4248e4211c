package org.example.s3;

import com.github.davidmoten.aws.lw.client.Client;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.snapshots.objects.ObjectSstore;
import dev.muster.snapshots.objects.ObjectStore;
import dev.muster.sstore.Sstore;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/** Keeps snapshots at {@code s3://BUCKET/PREFIX}, in any service that speaks S3 and has conditional writes. */
@Provides(framework = Sstore.FRAMEWORK, name = "s3", priority = 10)
public final class S3Sstore extends ObjectSstore {
    private static final Parameter<String> ENDPOINT = matching(
            "endpoint", "https?://[\\w.:\\[\\]-]+/?", "http://HOST:PORT or https://HOST:PORT", "The service; required");

    // Parameters are shown and sent about, so this one names a file and is not the secret itself.
    private static final Parameter<String> CREDENTIALS = matching(
            "credentials", "/.*", "an absolute path", "The file on each node that holds the two keys; required");

    private static final Parameter<String> LOCAL_DIR = matching(
            "local_dir", "/.*", "an absolute path", "Where ranks save on each node; by default among temporary files");

    private static final Parameter<String> REGION =
            Parameter.text("sstore_s3_region", "us-east-1", "The region for which requests are signed");

    public S3Sstore() {
        super("s3", List.of("s3"));
    }

    private static Parameter<String> matching(String name, String pattern, String accepts, String help) {
        return Parameter.of("sstore_s3_" + name, "", accepts, help, text -> {
            if (!text.isEmpty() && !text.matches(pattern)) {
                throw new IllegalArgumentException(text);
            }
            return text;
        });
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(ENDPOINT, CREDENTIALS, REGION, LOCAL_DIR);
    }

    @Override
    protected Optional<Path> localFolder(Node node) {
        return Optional.of(node.get(LOCAL_DIR)).filter(path -> !path.isEmpty()).map(Path::of);
    }

    @Override
    protected ObjectStore connect(Node node, URI location) {
        if (!location.toString().matches("s3://[a-z0-9][a-z0-9.-]*(/\\w[\\w.=-]*)*/?")) {
            throw new Refusal(
                    location + " is not of the form s3://BUCKET/PREFIX",
                    "Use letters, digits and _ in the prefix, and also . = - after a name's first character.");
        }
        String endpoint = required(node, ENDPOINT);
        Properties keys = readKeys(node, Path.of(required(node, CREDENTIALS)));
        Client client = Client.s3()
                .region(node.get(REGION))
                .accessKey(keys.getProperty("aws_access_key_id").strip())
                .secretKey(keys.getProperty("aws_secret_access_key").strip())
                .baseUrlFactory((_, _) -> endpoint)
                .connectTimeout(5, TimeUnit.SECONDS)
                .readTimeout(30, TimeUnit.SECONDS)
                .build();
        String prefix = location.getPath().replaceFirst("/?$", "/").substring(1);
        return new S3Objects(client, endpoint, location.getAuthority(), prefix);
    }

    private static String required(Node node, Parameter<String> parameter) {
        if (node.get(parameter).isEmpty()) {
            throw new Refusal(
                    parameter.name() + " is not set",
                    "Set it to " + parameter.accepts() + ", with --mca or in a parameter file.");
        }
        return node.get(parameter);
    }

    private static Properties readKeys(Node node, Path file) {
        Properties keys = new Properties();
        String problem = "does not hold exactly one aws_access_key_id and one aws_secret_access_key";
        try (InputStream in = Files.newInputStream(file)) {
            keys.load(in);
            // With several profiles in the file, the last would win in silence.
            if (keys.keySet().stream()
                                    .filter(key -> key.toString().startsWith("["))
                                    .count()
                            <= 1
                    && keys.getProperty("aws_access_key_id", "").strip().matches("[!-~]+")
                    && !keys.getProperty("aws_secret_access_key", "").isBlank()) {
                return keys;
            }
        } catch (IOException | IllegalArgumentException e) {
            problem = Files.exists(file) ? "cannot be read" : "is missing";
        }
        throw new Refusal(
                "the credentials file " + file + " " + problem + " on " + node.hostName(),
                "Give every node that file, private to you, with a line NAME = VALUE for each key.");
    }
}

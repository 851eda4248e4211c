package org.example.s3;

import com.github.davidmoten.aws.lw.client.Client;
import com.github.davidmoten.aws.lw.client.HttpMethod;
import com.github.davidmoten.aws.lw.client.MaxAttemptsExceededException;
import com.github.davidmoten.aws.lw.client.Request;
import com.github.davidmoten.aws.lw.client.Response;
import com.github.davidmoten.aws.lw.client.xml.XmlElement;
import com.github.davidmoten.aws.lw.client.xml.XmlParseException;
import dev.muster.snapshots.objects.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The objects in a bucket whose keys start with {@code root}. The library signs requests, and repeats those that fail. */
record S3Objects(Client client, String endpoint, String bucket, String root) implements ObjectStore {
    private static final Pattern ERROR_CODE = Pattern.compile("<Code>(\\w+)</Code>");

    @Override
    public void put(String key, byte[] content) throws IOException {
        send(object(key).method(HttpMethod.PUT).requestBody(content), "");
    }

    @Override
    public boolean putIfAbsent(String key, byte[] content) throws IOException {
        Request put = object(key).method(HttpMethod.PUT).requestBody(content);
        return send(put.header("If-None-Match", "*"), "PreconditionFailed").isOk();
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        return Optional.of(send(object(key), "NoSuchKey"))
                .filter(Response::isOk)
                .map(Response::content);
    }

    @Override
    public void delete(String key) throws IOException {
        send(object(key).method(HttpMethod.DELETE), "NoSuchKey");
    }

    @Override
    public List<String> list(String prefix) throws IOException {
        List<String> keys = new ArrayList<>();
        Optional<String> next = Optional.empty();
        do {
            Request request = client.path(bucket).query("list-type", "2").query("prefix", root + prefix);
            next.ifPresent(token -> request.query("continuation-token", token));
            XmlElement page = listing(send(request, ""));
            for (XmlElement object : page.childrenWithName("Contents")) {
                keys.add(object.content("Key").substring(root.length()));
            }
            next = page.content("IsTruncated").equals("true")
                    ? Optional.of(page.content("NextContinuationToken"))
                    : Optional.empty();
        } while (next.isPresent());
        return keys;
    }

    private XmlElement listing(Response response) throws IOException {
        try {
            if (response.contentUtf8().contains("<ListBucketResult")) {
                return XmlElement.parse(response.contentUtf8());
            }
        } catch (XmlParseException e) {
            // It is reported like any other answer that is no listing.
        }
        throw new IOException(endpoint + " does not answer like an S3 service");
    }

    private Request object(String key) {
        return client.path(bucket, root + key);
    }

    /** Throws at any error but the expected one. It passes on only the error's code, as its text can quote the access key. */
    private Response send(Request request, String expectedError) throws IOException {
        Response response;
        try {
            response = request.response();
        } catch (MaxAttemptsExceededException | UncheckedIOException e) {
            Throwable cause = e.getCause() instanceof UncheckedIOException inner ? inner.getCause() : e.getCause();
            String reason = cause instanceof UnknownHostException ? "unknown host" : cause.getMessage();
            throw new IOException(endpoint + " does not answer: " + reason, e);
        }
        // A broken connection must not pass for a damaged object.
        if (response.firstHeader("Content-Length").map(Long::parseLong).orElse(0L) > response.content().length) {
            throw new IOException("the answer of " + endpoint + " was cut short");
        }
        if (!response.isOk()) {
            Matcher code = ERROR_CODE.matcher(response.contentUtf8());
            String error = code.find() ? code.group(1) : "an error";
            if (!error.equals(expectedError)) {
                throw new IOException(endpoint + " answers " + error + " (" + response.statusCode() + ")");
            }
        }
        return response;
    }
}

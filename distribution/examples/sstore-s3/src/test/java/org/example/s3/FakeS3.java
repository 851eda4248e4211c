package org.example.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One bucket on the loopback address. It checks no signature, and lists two keys a page. */
final class FakeS3 implements AutoCloseable {
    private final NavigableMap<String, byte[]> objects = new TreeMap<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

    FakeS3() throws IOException {
        server.createContext("/bucket", this::serve);
        server.createContext("/", exchange -> fail(exchange, 404, "NoSuchBucket"));
        server.start();
    }

    String endpoint() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void serve(HttpExchange exchange) throws IOException {
        String key = exchange.getRequestURI().getPath().replaceFirst("/bucket/?", "");
        byte[] body = exchange.getRequestBody().readAllBytes();
        String method = exchange.getRequestMethod();
        if (key.isEmpty()) {
            answer(exchange, 200, page(exchange.getRequestURI().getQuery()).getBytes(UTF_8));
        } else if (exchange.getRequestHeaders().containsKey("If-None-Match") && objects.containsKey(key)) {
            fail(exchange, 412, "PreconditionFailed");
        } else if (method.equals("PUT")) {
            objects.put(key, body);
            answer(exchange, 200, new byte[0]);
        } else if (objects.containsKey(key)) {
            answer(exchange, 200, method.equals("DELETE") ? objects.remove(key) : objects.get(key));
        } else {
            fail(exchange, 404, "NoSuchKey");
        }
    }

    private String page(String query) {
        Map<String, String> asked = new HashMap<>();
        for (String pair : query.split("&")) {
            asked.put(pair.split("=", 2)[0], pair.split("=", 2)[1]);
        }
        List<String> keys = objects.tailMap(asked.getOrDefault("continuation-token", ""), true).keySet().stream()
                .filter(key -> key.startsWith(asked.get("prefix")))
                .toList();
        StringBuilder xml = new StringBuilder("<ListBucketResult><IsTruncated>" + (keys.size() > 2) + "</IsTruncated>");
        keys.stream().limit(2).forEach(key -> xml.append("<Contents><Key>" + key + "</Key></Contents>"));
        if (keys.size() > 2) {
            xml.append("<NextContinuationToken>" + keys.get(2) + "</NextContinuationToken>");
        }
        return xml + "</ListBucketResult>";
    }

    private static void fail(HttpExchange exchange, int status, String code) throws IOException {
        answer(exchange, status, ("<Error><Code>" + code + "</Code></Error>").getBytes(UTF_8));
    }

    private static void answer(HttpExchange exchange, int status, byte[] body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}

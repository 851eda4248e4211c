package dev.muster.routed.shared;

import dev.muster.core.Loop;
import dev.muster.core.WireReader;
import dev.muster.routed.Messenger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Hands each message to the receiver of its tag. One whose tag has no receiver yet waits for it. */
final class Mailboxes {
    private record Early(int from, WireReader message) {}

    private final Loop loop;
    private final Map<String, Messenger.Receiver> receivers = new HashMap<>();
    private final Map<String, Deque<Early>> early = new LinkedHashMap<>();
    private Consumer<String> unheard = tag -> {};

    Mailboxes(Loop loop) {
        this.loop = loop;
    }

    void whenUnheard(Consumer<String> handler) {
        unheard = handler;
        for (String tag : List.copyOf(early.keySet())) {
            // Messages stay here for a turn of the loop after their receiver has come.
            if (!receivers.containsKey(tag)) {
                handler.accept(tag);
            }
        }
    }

    void listen(String tag, Messenger.Receiver receiver) {
        if (receivers.putIfAbsent(tag, receiver) != null) {
            throw new IllegalArgumentException("the tag " + tag + " has a receiver already");
        }
        if (early.containsKey(tag)) {
            loop.post(() -> {
                for (Early message : Objects.requireNonNullElse(early.remove(tag), List.<Early>of())) {
                    receiver.received(message.from, message.message);
                }
            });
        }
    }

    void forget(String prefix) {
        receivers.keySet().removeIf(tag -> tag.startsWith(prefix));
        early.keySet().removeIf(tag -> tag.startsWith(prefix));
    }

    void deliver(int from, String tag, WireReader message) {
        Messenger.Receiver receiver = receivers.get(tag);
        if (receiver != null && !early.containsKey(tag)) {
            receiver.received(from, message);
            return;
        }
        early.computeIfAbsent(tag, _ -> new ArrayDeque<>()).add(new Early(from, message));
        if (receiver == null) {
            unheard.accept(tag);
        }
    }
}

package io.sluice.relay;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The clients of one relay that want a serial port, in the order in which they came. The first has it. Any thread. */
final class PortQueue {
    private final Map<String, List<Turn>> queues = new HashMap<>();

    private record Turn(Session session, Runnable open) {
        void begin() {
            session.loop().post(() -> session.guarded(open));
        }
    }

    /** Has {@code open} run on the session's loop once the clients before it have freed the port. */
    synchronized void join(String port, Session session, Runnable open) {
        List<Turn> queue = queues.computeIfAbsent(port, name -> new ArrayList<>());
        Turn turn = new Turn(session, open);
        queue.add(turn);
        if (queue.size() == 1) {
            turn.begin();
        }
        var unused = session.farSideFreed.thenRun(() -> leave(port, queue, turn));
    }

    synchronized boolean hasWaiter(String port) {
        return queues.getOrDefault(port, List.of()).size() > 1;
    }

    private synchronized void leave(String port, List<Turn> queue, Turn turn) {
        int place = queue.indexOf(turn);
        queue.remove(place);
        if (queue.isEmpty()) {
            queues.remove(port);
        } else if (place == 0) {
            queue.get(0).begin();
        }
    }
}

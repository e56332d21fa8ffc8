package io.sluice.iouring;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Schedules the requests of one ring: it keeps those that wait for a place in the submission queue, and routes each
 * completion by its key. A key is the request's index here, and the complement of that marks its cancel.
 */
final class RequestScheduler implements CompletionQueue.Listener {
    private final Ring ring;
    private final List<Request> requests = new ArrayList<>();
    private final ArrayDeque<Request> due = new ArrayDeque<>();
    private final ArrayDeque<Request> postponed = new ArrayDeque<>();
    private boolean fresh;

    RequestScheduler(Ring ring) {
        this.ring = ring;
    }

    int register(Request request) {
        requests.add(request);
        return requests.size() - 1;
    }

    /** Returns every request ever made of this kind. */
    <T extends Request> List<T> all(Class<T> kind) {
        return requests.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    void add(Request request) {
        due.add(request);
    }

    /** Schedules a request when the next turn begins, and so after the user has seen this turn's events. */
    void postpone(Request request) {
        postponed.add(request);
    }

    boolean isEmpty() {
        return due.isEmpty();
    }

    /** Tells whether the completion in hand arrived during this turn, with no user code run since. */
    boolean isFresh() {
        return fresh;
    }

    /** Takes what completed since the last turn, and tells whether there was anything. */
    boolean beginTurn() {
        for (Request request = postponed.poll(); request != null; request = postponed.poll()) {
            request.schedule();
        }
        fresh = false;
        boolean found = reap();
        fresh = true;
        return found;
    }

    /**
     * Moves what is due into the submission queue, and submits whenever that fills up. Returns false if the kernel must
     * not be waited for, because a request ended without it or still has no place.
     */
    boolean write() {
        SubmissionQueue queue = ring.submissions;
        boolean allQueued = true;
        while (!due.isEmpty()) {
            if (queue.isFull()) {
                ring.enter();
                if (queue.isFull()) {
                    return false;
                }
            }
            if (due.remove().writeTo(queue)) {
                queue.commit();
            } else {
                allQueued = false;
            }
        }
        return allQueued;
    }

    /** Takes all completions, those that overflowed their queue included, and tells whether there was any. */
    boolean reap() {
        boolean found = ring.completions.drain(this);
        while (ring.submissions.hasOverflow()) {
            ring.enter();
            found |= ring.completions.drain(this);
        }
        return found;
    }

    @Override
    public void completed(long key, int result, int flags) {
        if (key >= 0) {
            requests.get((int) key).accept(result, flags);
        } else {
            requests.get((int) ~key).cancelMissed();
        }
    }
}

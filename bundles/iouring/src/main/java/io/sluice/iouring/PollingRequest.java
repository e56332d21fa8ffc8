package io.sluice.iouring;

import io.sluice.api.Interest;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.PollArray;
import io.sluice.posix.sys.ReadinessBits;
import io.sluice.spi.NativeHandle;

/** A request that can wait for readiness. It makes {@code IORING_OP_POLL_ADD} answer as {@code poll} would. */
abstract class PollingRequest extends Request {
    static final int MULTISHOT = Abi.constant("IORING_POLL_ADD_MULTI");

    private static final int EINVAL = Abi.constant("EINVAL");
    private static final Interest TRANSFERS = Interest.READ.with(Interest.WRITE);

    /** The ring ignores a wake-up that matches only in POLLPRI. A socket's wake-ups also carry this bit. */
    private static final int URGENT_WAKE = Abi.constant("POLLRDBAND");

    private Interest wanted = Interest.NONE;
    private Interest found = Interest.NONE;

    /**
     * The kernel adds POLLRDHUP to every mask, so on a half-closed socket a single-shot poll for output ends at once,
     * for ever. A multishot poll says so once and keeps waiting.
     */
    private boolean multishot;

    PollingRequest(RequestScheduler scheduler) {
        super(scheduler);
    }

    /** The handle is ready for these of the conditions asked for. */
    abstract void ready(Interest conditions);

    /** The kernel refused to poll the handle. */
    abstract void pollFailed(int code);

    /** The poll found no wanted condition: it was cancelled, died with its thread, or was woken for another. */
    abstract void pollFoundNothing();

    final void startPoll(SubmissionEntry entry, NativeHandle handle, Interest interest) {
        wanted = interest;
        found = Interest.NONE;
        boolean urgent =
                interest.includesAny(Interest.PRIORITY) && handle.type().isSocket();
        entry.call(Opcode.POLL_ADD, (int) handle.raw())
                .flags(ReadinessBits.POLL.encode(interest) | (urgent ? URGENT_WAKE : 0))
                .length(multishot ? MULTISHOT : 0);
        multishot = false;
    }

    /** Takes a poll's completion. After the last it calls one of the three outcomes, unless none can ever come. */
    final void polled(NativeHandle handle, int result) {
        if (result >= 0) {
            found = found.with(confirm(handle, wanted.select(ReadinessBits.POLL.decode(result))));
        }
        if (isInKernel()) {
            if (!found.isEmpty()) {
                cancelEntry();
            }
        } else if (!found.isEmpty()) {
            ready(found);
        } else if (result >= 0 || result == -ECANCELED) {
            multishot = result >= 0;
            pollFoundNothing();
        } else if (result != -EINVAL || wanted.includesAny(TRANSFERS)) {
            // A file with no wait queue is always ready for transfers, and gives EINVAL for anything else.
            pollFailed(-result);
        }
    }

    /** The result can be the mask that the socket woke its waiters with, and for any input that includes POLLPRI. */
    private Interest confirm(NativeHandle handle, Interest reported) {
        return reported.includesAny(Interest.PRIORITY) && handle.type().isSocket()
                ? wanted.select(PollArray.probe((int) handle.raw(), wanted))
                : reported;
    }
}

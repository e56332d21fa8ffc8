package io.sluice.iouring;

import io.sluice.posix.sys.Abi;

/**
 * Something that has at most one entry in the kernel at a time, and is reused. Its key therefore needs no generation.
 *
 * <p>It writes to the submission queue only when its {@link RequestScheduler} asks. So nothing here can fail for lack
 * of room, and no queued entry names a handle between two calls of the driver.
 */
abstract class Request {
    static final int ECANCELED = Abi.constant("ECANCELED");

    private static final int MORE = Abi.constant("IORING_CQE_F_MORE");

    final RequestScheduler scheduler;

    private final int key;
    private boolean listed;
    private boolean inKernel;
    private boolean cancelRequested;
    private boolean cancelDue;

    Request(RequestScheduler scheduler) {
        this.scheduler = scheduler;
        this.key = scheduler.register(this);
    }

    /** Fills a blank entry, or returns false if there is nothing to ask the kernel for. */
    abstract boolean start(SubmissionEntry entry);

    /** Takes a completion. It is the last one unless the request is still {@link #isInKernel}. */
    abstract void completed(int result, int flags);

    /** Tells whether the kernel can be made to give the request back at any time. */
    boolean isCancellable() {
        return true;
    }

    final boolean isInKernel() {
        return inKernel;
    }

    /** Has {@link #start} called before the kernel is next entered, unless the request is there already. */
    final void schedule() {
        if (!listed) {
            listed = true;
            scheduler.add(this);
        }
    }

    /** Cancels the entry that is in the kernel, or else the one that is scheduled, right after it has started. */
    final void cancelEntry() {
        if (!cancelRequested) {
            cancelRequested = true;
            cancelDue = true;
            schedule();
        }
    }

    /** Writes at most one entry, and tells whether it did. */
    final boolean writeTo(SubmissionQueue queue) {
        listed = false;
        if (inKernel) {
            return writeCancel(queue);
        }
        inKernel = start(queue.next(key));
        if (!inKernel) {
            leaveKernel();
        } else if (cancelDue) {
            schedule();
        }
        return inKernel;
    }

    final void accept(int result, int flags) {
        if ((flags & MORE) == 0) {
            leaveKernel();
        }
        completed(result, flags);
    }

    /** A cancel finds nothing while another thread retries the request, which may then go back to waiting. */
    final void cancelMissed() {
        if (inKernel && cancelRequested && isCancellable()) {
            cancelDue = true;
            schedule();
        }
    }

    /** Entries run in order, so this cannot hit a later use of the key. */
    private boolean writeCancel(SubmissionQueue queue) {
        if (!cancelDue) {
            return false;
        }
        cancelDue = false;
        queue.next(~key).call(Opcode.ASYNC_CANCEL, -1).memory(key, 0).silent();
        return true;
    }

    private void leaveKernel() {
        inKernel = false;
        cancelRequested = false;
        cancelDue = false;
    }
}

package io.sluice.iouring;

import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.HotCalls;
import io.sluice.posix.sys.Linux;
import io.sluice.posix.sys.MappedMemory;
import io.sluice.spi.Driver;
import java.util.ArrayList;
import java.util.List;

/** One io_uring instance: its descriptor, its two queues, and the calls that take them. */
final class Ring {
    private static final int ENTER = Abi.constant("SYS_io_uring_enter");
    private static final int GET_EVENTS = Abi.constant("IORING_ENTER_GETEVENTS");
    private static final int WITH_ARGUMENT = Abi.constant("IORING_ENTER_EXT_ARG");
    private static final int ETIME = Abi.constant("ETIME");
    private static final int EBUSY = Abi.constant("EBUSY");

    final SubmissionQueue submissions;
    final CompletionQueue completions;

    private final int fd;
    private final List<MappedMemory> mappings = new ArrayList<>();
    private final WaitArgument timeout;
    private final HotCalls system;

    /** Takes over the descriptor, and closes it if this throws. */
    Ring(int fd, Parameters parameters) {
        this.fd = fd;
        try {
            // Since Linux 5.4 one mapping holds both rings.
            MappedMemory rings = map(
                    "IORING_OFF_SQ_RING",
                    Math.max(SubmissionQueue.ringBytes(parameters), CompletionQueue.ringBytes(parameters)));
            MappedMemory entries = map("IORING_OFF_SQES", parameters.submissionEntries() * SubmissionEntry.SIZE);
            submissions = new SubmissionQueue(parameters, rings, entries);
            completions = new CompletionQueue(parameters, rings);
            timeout = new WaitArgument();
            system = new HotCalls();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Submits what is queued and has the kernel post what it holds back. Makes no call if there is neither. */
    void enter() {
        if (!submissions.isEmpty() || submissions.hasDeferredWork()) {
            check(tryEnter());
        }
    }

    /** Enters the kernel without waiting, and returns the call's result. */
    int tryEnter() {
        return call(0, GET_EVENTS, 0, 0);
    }

    /** Submits what is queued and, in the same call, waits for a completion, a signal or the deadline. */
    void await(long deadlineNanos) {
        if (deadlineNanos == Driver.NO_DEADLINE) {
            check(call(1, GET_EVENTS, 0, 0));
            return;
        }
        long remaining = deadlineNanos - System.nanoTime();
        if (remaining > 0) {
            check(call(1, GET_EVENTS | WITH_ARGUMENT, timeout.lasting(remaining), WaitArgument.SIZE));
        } else {
            enter();
        }
    }

    /** Calls {@code io_uring_register} with the named command and one argument. */
    int register(String command, long argument) {
        return (int) Linux.call(Abi.constant("SYS_io_uring_register"), fd, Abi.constant(command), argument, 1, 0, 0);
    }

    void close() {
        mappings.forEach(MappedMemory::unmap);
        Descriptors.close(fd);
    }

    private MappedMemory map(String part, int size) {
        MappedMemory mapping = MappedMemory.of(fd, Abi.constant(part), size);
        mappings.add(mapping);
        return mapping;
    }

    private int call(int completionsWanted, int flags, long argument, int argumentSize) {
        long result = system.call(ENTER, fd, submissions.publish(), completionsWanted, flags, argument, argumentSize);
        submissions.reclaim();
        return (int) result;
    }

    /** After EAGAIN or EBUSY, the entries that the kernel had no memory for stay queued for the next call. */
    private static void check(int result) {
        if (result < 0 && result != -ETIME && result != -Errno.EINTR && result != -Errno.EAGAIN && result != -EBUSY) {
            throw Errno.refusal(-result, "enter the io_uring");
        }
    }
}

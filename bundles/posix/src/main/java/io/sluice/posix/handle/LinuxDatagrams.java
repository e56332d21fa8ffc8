package io.sluice.posix.handle;

import io.sluice.api.OsError;
import io.sluice.api.ReactorException;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.HotCalls;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.spi.DatagramTransfers;
import io.sluice.spi.Datagrams;
import io.sluice.spi.DirectBuffer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Set;

/**
 * Batches through {@code sendmmsg} and {@code recvmmsg}. Datagrams of one length in a row for one address are one message
 * with {@code UDP_SEGMENT}, which passes through the network stack once.
 */
final class LinuxDatagrams implements DatagramTransfers {
    private static final int SENDMMSG = Abi.constant("SYS_sendmmsg");
    private static final int RECVMMSG = Abi.constant("SYS_recvmmsg");
    private static final int DONT_WAIT = Abi.constant("MSG_DONTWAIT");

    /** Leaves room for the headers within an IP packet's length. */
    private static final int MAX_MESSAGE_BYTES = 65_000;

    /** What the kernel says of segments that the route's MTU does not hold, or that its device cannot checksum. */
    private static final Set<String> SEGMENTS_REFUSED = Set.of("EINVAL", "EMSGSIZE", "EIO");

    /** Like a full or an empty socket, these are left to an operation on the next datagram. */
    private static final Set<String> LEFT_TO_THE_REACTOR = Set.of("EINTR", "ENOBUFS", "ENOMEM", "ENOSYS");

    private final HotCalls system = new HotCalls();
    private final MessageVector messages = new MessageVector();
    private final PosixHandle socket;
    private int maxSegmentBytes;

    /** A kernel before 4.18 lacks the option, and would ignore the control message and send one long datagram. */
    LinuxDatagrams(PosixHandle socket) {
        this.socket = socket;
        int known = Descriptors.getOption(
                socket.fd(), Abi.constant("IPPROTO_UDP"), Abi.constant("UDP_SEGMENT"), new int[1]);
        maxSegmentBytes = known < 0 ? 0 : MAX_MESSAGE_BYTES;
    }

    @Override
    public int send(Datagrams datagrams) throws IOException {
        long result = call(SENDMMSG, describe(datagrams, maxSegmentBytes));
        if (result < 0 && messages.vectors(0) > 1 && SEGMENTS_REFUSED.contains(Errno.name((int) -result))) {
            int shorter = datagrams.bytes(datagrams.start(), 1) - 1;
            result = call(SENDMMSG, describe(datagrams, shorter));
            maxSegmentBytes = result > 0 ? shorter : maxSegmentBytes;
        }
        check(result, "send");
        int sent = 0;
        for (int message = 0; message < result; message++) {
            sent += messages.vectors(message);
        }
        return sent;
    }

    @Override
    public void receive(Datagrams datagrams) throws IOException {
        int first = datagrams.end();
        int room = Math.min(MessageVector.LENGTH, datagrams.buffers.length - first);
        for (int i = 0; i < room; i++) {
            DirectBuffer buffer = datagrams.buffers[first + i];
            messages.setVector(i, NativeBlock.addressOf(buffer) + buffer.end(), buffer.capacity() - buffer.end());
            messages.setMessage(i, MessageVector.NAME_ROOM, i, 1, 0);
        }
        long result = call(RECVMMSG, room);
        check(result, "receive");
        Peer sender = socket.peers().sender();
        for (int i = 0; i < result; i++) {
            datagrams.buffers[first + i].reclaim(messages.moved(i), 0);
            datagrams.append(
                    (InetSocketAddress) sender.decode(messages.name(i), messages.nameLength(i)),
                    messages.isTruncated(i));
        }
    }

    /** Returns the number of messages. They end before an address that does not suit the socket. */
    private int describe(Datagrams datagrams, int longestSegment) {
        int start = datagrams.start();
        int end = Math.min(datagrams.end(), start + MessageVector.LENGTH);
        int count = 0;
        for (int index = start; index < end; count++) {
            InetSocketAddress to = datagrams.addresses[index];
            int nameLength;
            try {
                nameLength =
                        to == null ? 0 : socket.peers().destination().encode(to, socket.family(), messages.name(count));
            } catch (ReactorException unsuited) {
                break;
            }
            int length = datagrams.bytes(index, 1);
            int next = length > longestSegment ? index + 1 : endOfRun(datagrams, index, end);
            messages.setMessage(count, nameLength, index - start, next - index, length);
            for (; index < next; index++) {
                DirectBuffer buffer = datagrams.buffers[index];
                messages.setVector(
                        index - start, NativeBlock.addressOf(buffer) + buffer.start(), datagrams.bytes(index, 1));
            }
        }
        return count;
    }

    /** The last segment may be shorter than the others, but not empty. */
    @SuppressWarnings("ReferenceEquality") // InetAddress.equals ignores the IPv6 scope.
    private static int endOfRun(Datagrams datagrams, int first, int end) {
        int segment = datagrams.bytes(first, 1);
        int total = segment;
        int next = first + 1;
        for (; next < end && datagrams.bytes(next - 1, 1) == segment; next++) {
            int length = datagrams.bytes(next, 1);
            total += length;
            if (length == 0
                    || length > segment
                    || total > MAX_MESSAGE_BYTES
                    || datagrams.addresses[next] != datagrams.addresses[first]) {
                break;
            }
        }
        return next;
    }

    /** The monitor keeps out a thread that closes the reactor. */
    private long call(int number, int count) {
        synchronized (socket) {
            boolean possible = count > 0 && socket.isClaimed();
            return possible ? system.call(number, socket.fd(), messages.address(), count, DONT_WAIT, 0, 0) : 0;
        }
    }

    private void check(long result, String verb) throws IOException {
        int code = (int) -result;
        if (result >= 0 || code == Errno.EAGAIN || LEFT_TO_THE_REACTOR.contains(Errno.name(code))) {
            return;
        }
        OsError error = Errno.name(code).equals("ECONNREFUSED")
                ? Errno.describe(code, OsError.Kind.PORT_UNREACHABLE)
                : Errno.describe(code);
        throw error.toException(verb + " on " + socket);
    }
}

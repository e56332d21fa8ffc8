package io.sluice.posix.handle;

import io.sluice.platform.Memberships;
import io.sluice.posix.sys.Abi;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The socket option that joins or leaves a multicast group. Touches no native code. */
final class MembershipOption {
    private static final byte[] MAPPED_PREFIX = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

    final int level;
    final int name;
    final byte[] value;

    MembershipOption(Abi abi, int family, InetAddress group, NetworkInterface device, boolean member) {
        byte[] request = Memberships.request(group, device);
        boolean ipv4 = group instanceof Inet4Address;
        // On BSD an IPv6 socket takes no option of IPv4's level, so the group goes in its mapped form.
        boolean mapped =
                ipv4 && family == abi.value("AF_INET6") && !abi.system().equals("linux");
        if (ipv4 && !mapped) {
            level = abi.value("IPPROTO_IP");
            name = abi.value(member ? "IP_ADD_MEMBERSHIP" : "IP_DROP_MEMBERSHIP");
        } else {
            level = abi.value("IPPROTO_IPV6");
            name = abi.value(member ? "IPV6_JOIN_GROUP" : "IPV6_LEAVE_GROUP");
        }
        value = mapped ? mappedRequest(group, device) : request;
    }

    private static byte[] mappedRequest(InetAddress group, NetworkInterface device) {
        return ByteBuffer.allocate(MAPPED_PREFIX.length + 2 * Integer.BYTES)
                .order(ByteOrder.nativeOrder())
                .put(MAPPED_PREFIX)
                .put(group.getAddress())
                .putInt(device.getIndex())
                .array();
    }
}

package io.sluice.platform;

import io.sluice.internal.Arguments;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The value of the socket options that join and leave a multicast group, which is the same on every system. */
public final class Memberships {
    private Memberships() {}

    /**
     * Returns a {@code struct ip_mreq} or a {@code struct ipv6_mreq}: the group, and then the interface's IPv4 address or
     * its index. Throws {@code reactor.invalid} if the two do not make one.
     */
    public static byte[] request(InetAddress group, NetworkInterface device) {
        if (!Arguments.present(group, "the group").isMulticastAddress()) {
            throw Arguments.invalid(group + " is not a multicast address");
        }
        Arguments.present(device, "the interface");
        byte[] address = group.getAddress();
        ByteBuffer request = ByteBuffer.allocate(address.length + Integer.BYTES)
                .order(ByteOrder.nativeOrder())
                .put(address);
        if (!(group instanceof Inet4Address)) {
            return request.putInt(device.getIndex()).array();
        }
        InetAddress local = device.inetAddresses()
                .filter(Inet4Address.class::isInstance)
                .findFirst()
                .orElseThrow(() -> Arguments.invalid(device.getName() + " has no IPv4 address"));
        return request.put(local.getAddress()).array();
    }
}

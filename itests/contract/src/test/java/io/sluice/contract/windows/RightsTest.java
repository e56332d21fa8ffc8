package io.sluice.contract.windows;

import static io.sluice.api.FileOption.DIRECT;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import io.sluice.api.HandlePair;
import io.sluice.api.OwnedHandle;
import io.sluice.streams.WinPipeListener;
import io.sluice.streams.WinStreamHandle;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads access lists and rights back, since the tests have one user and Wine enforces less than Windows. */
class RightsTest extends OnWindows {
    private static final int FILE_WRITE_DATA = 2;
    private static final int FILE_APPEND_DATA = 4;
    private static final int DACL_SECURITY_INFORMATION = 4;
    private static final long OWN_TOKEN = -4;
    private static final int TOKEN_USER = 1;

    interface Security extends Library {
        Security CALLS = Native.load("advapi32", Security.class);

        boolean GetKernelObjectSecurity(long handle, int parts, Pointer descriptor, int room, int[] length);

        boolean GetSecurityDescriptorDacl(Pointer descriptor, int[] present, PointerByReference list, int[] defaulted);

        boolean GetTokenInformation(long token, int kind, Pointer information, int room, int[] length);

        boolean EqualSid(Pointer one, Pointer other);
    }

    interface Ntdll extends Library {
        Ntdll CALLS = Native.load("ntdll", Ntdll.class);

        int NtQueryObject(long handle, int kind, int[] information, int room, long length);
    }

    @Test
    void aPipeAdmitsOnlyThisUser() throws IOException {
        try (WinPipeListener listener = WinPipeListener.open(loops.loop(), name, WinPipeListener.Framing.BYTES);
                HandlePair unnamed = handles.pipe();
                WinStreamHandle client = join(WinStreamHandle.connect(loops.loop(), name, BOUND));
                WinStreamHandle server = join(listener.accept())) {
            assertOnlyThisUser(server.nativeHandle());
            assertOnlyThisUser(client.nativeHandle());
            assertOnlyThisUser(unnamed.first().value());
        }
    }

    @Test
    void aDirectFileGoesWithoutTheRightToAppend(@TempDir Path folder) throws IOException {
        try (OwnedHandle file = handles.open(folder.resolve("direct"), CREATE, WRITE, DIRECT)) {
            int[] basics = new int[14];
            assertThat(Ntdll.CALLS.NtQueryObject(file.value(), 0, basics, basics.length * Integer.BYTES, 0))
                    .isZero();
            int granted = basics[1];
            assertThat(granted & (FILE_WRITE_DATA | FILE_APPEND_DATA)).isEqualTo(FILE_WRITE_DATA);
        }
        assertThatThrownBy(() -> handles.open(folder.resolve("log"), CREATE, APPEND, DIRECT))
                .hasMessageContainingAll("reactor.unsupported_platform", "APPEND and DIRECT");
        assertThat(folder.resolve("log")).doesNotExist();
    }

    private static void assertOnlyThisUser(long pipe) {
        Security calls = Security.CALLS;
        try (Memory descriptor = new Memory(1024);
                Memory user = new Memory(1024)) {
            PointerByReference found = new PointerByReference();
            assertThat(calls.GetKernelObjectSecurity(pipe, DACL_SECURITY_INFORMATION, descriptor, 1024, new int[1]))
                    .isTrue();
            assertThat(calls.GetSecurityDescriptorDacl(descriptor, new int[1], found, new int[1]))
                    .isTrue();
            assertThat(calls.GetTokenInformation(OWN_TOKEN, TOKEN_USER, user, 1024, new int[1]))
                    .isTrue();

            // A list has its count at 4 and its first entry at 8, and an entry has its account at 8.
            Pointer list = found.getValue();
            assertThat(list).as("the access list").isNotNull();
            assertThat(list.getShort(4)).as("entries").isOne();
            assertThat(calls.EqualSid(list.share(16), user.getPointer(0))).isTrue();
        }
    }
}

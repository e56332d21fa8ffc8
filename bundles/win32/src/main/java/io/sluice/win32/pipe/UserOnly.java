package io.sluice.win32.pipe;

import static io.sluice.win32.sys.NativeAccess.errorOf;

import io.sluice.win32.WinError;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.NativeAccess;
import io.sluice.win32.sys.ProcessCalls;
import io.sluice.win32.sys.Win;
import java.io.IOException;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Security attributes that admit this process's user and nobody else. By default every local user may open a named pipe
 * for reading. Safe from any thread.
 */
final class UserOnly {
    private static final int DESCRIPTOR = Layout.SECURITY;
    private static final int LIST = DESCRIPTOR + Layout.DESCRIPTOR;
    private static final int LIST_BYTES = Layout.ACL + Layout.ALLOWED_ENTRY + Win.SECURITY_MAX_SID_SIZE;

    /** The attributes, their descriptor and its access list, which point at each other. */
    private static @Nullable Block made;

    private UserOnly() {}

    /** Returns the address of the {@code SECURITY_ATTRIBUTES}, which is valid for as long as this class is loaded. */
    static synchronized long attributes() throws IOException {
        if (made == null) {
            made = make();
        }
        return made.address;
    }

    private static Block make() throws IOException {
        Block block = new Block(LIST + LIST_BYTES);
        long descriptor = block.address + DESCRIPTOR;
        long list = block.address + LIST;
        Block user = new Block(Layout.TOKEN_USER + Win.SECURITY_MAX_SID_SIZE);
        long[] token = new long[1];
        check(Calls.OpenProcessToken(ProcessCalls.GetCurrentProcess(), Win.TOKEN_QUERY, token));
        try {
            check(Calls.GetTokenInformation(token[0], Win.TokenUser, user.address, user.bytes.capacity(), new int[1]));
            long sid = user.bytes.getLong(Layout.TOKEN_USER_SID);
            check(Calls.InitializeAcl(list, LIST_BYTES, Win.ACL_REVISION));
            check(Calls.AddAccessAllowedAce(list, Win.ACL_REVISION, Win.FILE_ALL_ACCESS, sid));
        } finally {
            Kernel32.CloseHandle(token[0]);
            Reference.reachabilityFence(user);
        }
        check(Calls.InitializeSecurityDescriptor(descriptor, Win.SECURITY_DESCRIPTOR_REVISION));
        check(Calls.SetSecurityDescriptorDacl(descriptor, 1, list, 0));
        block.bytes.putInt(Layout.SECURITY_LENGTH, Layout.SECURITY).putLong(Layout.SECURITY_DESCRIPTOR, descriptor);
        return block;
    }

    private static void check(int succeeded) throws IOException {
        WinError.check(errorOf(succeeded), "an access list for this process's user");
    }

    static final class Calls {
        static {
            NativeAccess.bind(Calls.class, "advapi32");
        }

        private Calls() {}

        static native int OpenProcessToken(long process, int access, long[] token);

        static native int GetTokenInformation(long token, int kind, long information, int room, int[] length);

        static native int InitializeAcl(long list, int length, int revision);

        static native int AddAccessAllowedAce(long list, int revision, int access, long sid);

        static native int InitializeSecurityDescriptor(long descriptor, int revision);

        static native int SetSecurityDescriptorDacl(long descriptor, int present, long list, int defaulted);
    }
}

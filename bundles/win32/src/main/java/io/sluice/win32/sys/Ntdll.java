package io.sluice.win32.sys;

/** The functions of ntdll.dll, as they are. Each returns an {@code NTSTATUS}, which is negative for a failure. */
public final class Ntdll {
    static {
        NativeAccess.bind(Ntdll.class, "ntdll");
    }

    private Ntdll() {}

    /** Turns a status into 0 or an error code. */
    public static int errorOf(int status) {
        return status >= 0 ? 0 : RtlNtStatusToDosError(status);
    }

    /** Returns a file's flags of one information class, or the negated error code. */
    public static long fileFlags(long handle, int kind) {
        int[] flags = new int[1];
        int error = errorOf(NtQueryInformationFile(handle, new byte[Layout.STATUS_BLOCK], flags, Integer.BYTES, kind));
        return error == 0 ? Integer.toUnsignedLong(flags[0]) : -error;
    }

    static native int RtlNtStatusToDosError(int status);

    public static native int NtQueryObject(long handle, int kind, long information, int room, long length);

    static native int NtQueryInformationFile(long handle, byte[] status, int[] information, int room, int kind);

    public static native int NtQueryVolumeInformationFile(
            long handle, byte[] status, int[] information, int room, int kind);

    public static native int NtSetInformationFile(long handle, byte[] status, long[] information, int length, int kind);

    public static native int NtCreateFile(
            long[] handle,
            int access,
            long attributes,
            byte[] status,
            long size,
            int fileAttributes,
            int share,
            int disposition,
            int options,
            long extended,
            int extendedLength);

    public static native int NtDeviceIoControlFile(
            long handle,
            long event,
            long routine,
            long context,
            long status,
            int code,
            long input,
            int inputLength,
            long output,
            int outputLength);

    /** What lets the kernel queue a packet when an object is signalled. Windows 8 added it, and Wine lacks it. */
    @InC(InC.UNDECLARED)
    public static final class WaitPackets {
        static {
            NativeAccess.bind(WaitPackets.class, "ntdll");
        }

        private WaitPackets() {}

        public static native int NtCreateWaitCompletionPacket(long[] packet, int access, long attributes);

        public static native int NtAssociateWaitCompletionPacket(
                long packet,
                long port,
                long object,
                long key,
                long context,
                int status,
                long information,
                long alreadySignalled);

        public static native int NtCancelWaitCompletionPacket(long packet, byte removeQueued);
    }
}

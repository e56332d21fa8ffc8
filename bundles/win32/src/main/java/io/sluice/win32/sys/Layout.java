package io.sluice.win32.sys;

/** The sizes and offsets of Windows' structures in a 64-bit process. */
public final class Layout {
    @InC("sizeof(OVERLAPPED)")
    public static final int OVERLAPPED = 32;

    @InC("offsetof(OVERLAPPED, Internal)")
    public static final int OVERLAPPED_STATUS = 0;

    @InC("offsetof(OVERLAPPED, InternalHigh)")
    public static final int OVERLAPPED_BYTES = 8;

    @InC("offsetof(OVERLAPPED, Offset)")
    public static final int OVERLAPPED_POSITION = 16;

    @InC("offsetof(OVERLAPPED, hEvent)")
    public static final int OVERLAPPED_EVENT = 24;

    @InC("sizeof(OVERLAPPED_ENTRY)")
    public static final int ENTRY = 32;

    @InC("offsetof(OVERLAPPED_ENTRY, lpCompletionKey)")
    public static final int ENTRY_KEY = 0;

    @InC("offsetof(OVERLAPPED_ENTRY, lpOverlapped)")
    public static final int ENTRY_OVERLAPPED = 8;

    @InC("sizeof(IO_STATUS_BLOCK)")
    public static final int STATUS_BLOCK = 16;

    @InC("sizeof(UNICODE_STRING)")
    public static final int STRING = 16;

    @InC("offsetof(UNICODE_STRING, Length)")
    public static final int STRING_LENGTH = 0;

    @InC("offsetof(UNICODE_STRING, MaximumLength)")
    public static final int STRING_ROOM = 2;

    @InC("offsetof(UNICODE_STRING, Buffer)")
    public static final int STRING_BUFFER = 8;

    @InC("sizeof(OBJECT_ATTRIBUTES)")
    public static final int ATTRIBUTES = 48;

    @InC("offsetof(OBJECT_ATTRIBUTES, Length)")
    public static final int ATTRIBUTES_LENGTH = 0;

    @InC("offsetof(OBJECT_ATTRIBUTES, ObjectName)")
    public static final int ATTRIBUTES_NAME = 16;

    @InC("sizeof(OBJECT_BASIC_INFORMATION)")
    public static final int OBJECT_BASICS = 56;

    @InC("offsetof(OBJECT_BASIC_INFORMATION, GrantedAccess)")
    public static final int OBJECT_ACCESS = 4;

    @InC("offsetof(OBJECT_TYPE_INFORMATION, TypeName)")
    public static final int OBJECT_TYPE_NAME = 0;

    @InC("sizeof(FILE_STANDARD_INFO)")
    public static final int FILE_STANDARD = 24;

    @InC("offsetof(FILE_STANDARD_INFO, EndOfFile)")
    public static final int FILE_SIZE = 8;

    @InC("offsetof(FILE_STANDARD_INFO, Directory)")
    public static final int FILE_IS_DIRECTORY = 21;

    @InC("sizeof(FILE_FS_DEVICE_INFORMATION)")
    public static final int DEVICE = 8;

    @InC("offsetof(FILE_FS_DEVICE_INFORMATION, DeviceType)")
    public static final int DEVICE_TYPE = 0;

    @InC("sizeof(SECURITY_ATTRIBUTES)")
    public static final int SECURITY = 24;

    @InC("offsetof(SECURITY_ATTRIBUTES, nLength)")
    public static final int SECURITY_LENGTH = 0;

    @InC("offsetof(SECURITY_ATTRIBUTES, lpSecurityDescriptor)")
    public static final int SECURITY_DESCRIPTOR = 8;

    @InC("sizeof(SECURITY_DESCRIPTOR)")
    public static final int DESCRIPTOR = 40;

    @InC("sizeof(ACL)")
    public static final int ACL = 8;

    @InC("sizeof(ACCESS_ALLOWED_ACE)")
    public static final int ALLOWED_ENTRY = 12;

    @InC("sizeof(TOKEN_USER)")
    public static final int TOKEN_USER = 16;

    @InC("offsetof(TOKEN_USER, User.Sid)")
    public static final int TOKEN_USER_SID = 0;

    @InC("sizeof(STARTUPINFOEXW)")
    public static final int STARTUP = 112;

    @InC("offsetof(STARTUPINFOW, cb)")
    public static final int STARTUP_SIZE = 0;

    @InC("offsetof(STARTUPINFOW, dwFlags)")
    public static final int STARTUP_FLAGS = 60;

    @InC("offsetof(STARTUPINFOW, hStdInput)")
    public static final int STARTUP_INPUT = 80;

    @InC("offsetof(STARTUPINFOW, hStdOutput)")
    public static final int STARTUP_OUTPUT = 88;

    @InC("offsetof(STARTUPINFOW, hStdError)")
    public static final int STARTUP_ERROR = 96;

    @InC("offsetof(STARTUPINFOEXW, lpAttributeList)")
    public static final int STARTUP_ATTRIBUTES = 104;

    @InC("sizeof(PROCESS_INFORMATION)")
    public static final int PROCESS = 24;

    @InC("offsetof(PROCESS_INFORMATION, hProcess)")
    public static final int PROCESS_HANDLE = 0;

    @InC("offsetof(PROCESS_INFORMATION, hThread)")
    public static final int PROCESS_THREAD = 8;

    @InC("offsetof(PROCESS_INFORMATION, dwProcessId)")
    public static final int PROCESS_ID = 16;

    @InC("sizeof(DCB)")
    public static final int DCB = 28;

    @InC("offsetof(DCB, DCBlength)")
    public static final int DCB_LENGTH = 0;

    @InC("offsetof(DCB, BaudRate)")
    public static final int DCB_BAUD = 4;

    @InC("offsetof(DCB, wReserved) - sizeof(DWORD)")
    public static final int DCB_FLAGS = 8;

    @InC("offsetof(DCB, ByteSize)")
    public static final int DCB_DATA_BITS = 18;

    @InC("offsetof(DCB, Parity)")
    public static final int DCB_PARITY = 19;

    @InC("offsetof(DCB, StopBits)")
    public static final int DCB_STOP_BITS = 20;

    @InC("offsetof(DCB, XonChar)")
    public static final int DCB_XON = 21;

    @InC("offsetof(DCB, XoffChar)")
    public static final int DCB_XOFF = 22;

    @InC("sizeof(COMSTAT)")
    public static final int COMSTAT = 12;

    @InC("offsetof(COMSTAT, cbOutQue)")
    public static final int COMSTAT_UNSENT = 8;

    @InC("sizeof(WSADATA)")
    static final int WSADATA = 408;

    @InC("sizeof(WSABUF)")
    public static final int VECTOR = 16;

    @InC("offsetof(WSABUF, len)")
    public static final int VECTOR_LENGTH = 0;

    @InC("offsetof(WSABUF, buf)")
    public static final int VECTOR_ADDRESS = 8;

    @InC("sizeof(WSAPROTOCOL_INFOW)")
    public static final int PROTOCOL = 628;

    @InC("offsetof(WSAPROTOCOL_INFOW, iAddressFamily)")
    public static final int PROTOCOL_FAMILY = 76;

    @InC("sizeof(struct linger)")
    public static final int LINGER = 4;

    @InC("offsetof(struct linger, l_linger)")
    public static final int LINGER_SECONDS = 2;

    @InC("sizeof(struct sockaddr_in)")
    static final int IPV4 = 16;

    @InC("offsetof(struct sockaddr_in, sin_addr)")
    static final int IPV4_HOST = 4;

    @InC("sizeof(struct sockaddr_in6)")
    public static final int IPV6 = 28;

    @InC("offsetof(struct sockaddr_in6, sin6_port)")
    static final int IP_PORT = 2;

    @InC("offsetof(struct sockaddr_in6, sin6_addr)")
    static final int IPV6_HOST = 8;

    @InC("offsetof(struct sockaddr_in6, sin6_scope_id)")
    static final int IPV6_SCOPE = 24;

    @InC("sizeof(SP_DEVINFO_DATA)")
    public static final int SP_DEVINFO_DATA = 32;

    @InC("offsetof(SP_DEVINFO_DATA, cbSize)")
    public static final int SP_DEVINFO_DATA_SIZE = 0;

    private Layout() {}
}

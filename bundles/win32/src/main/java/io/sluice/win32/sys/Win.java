package io.sluice.win32.sys;

/** Windows' constants, under their own names. They are the same on x86-64 and ARM64. */
public final class Win {
    public static final int INVALID_HANDLE_VALUE = -1;
    public static final int INFINITE = -1;
    public static final int MAX_PATH = 260;
    public static final int WAIT_OBJECT_0 = 0;
    public static final int WAIT_TIMEOUT = 258;
    public static final int WAIT_FAILED = -1;
    public static final int HANDLE_FLAG_INHERIT = 1;
    public static final int FORMAT_MESSAGE_IGNORE_INSERTS = 0x200;
    public static final int FORMAT_MESSAGE_FROM_SYSTEM = 0x1000;

    // The registry and Plug and Play
    public static final int HKEY_LOCAL_MACHINE = 0x80000002;
    public static final int KEY_QUERY_VALUE = 1;
    public static final int DIGCF_PRESENT = 2;
    public static final int DIGCF_ALLCLASSES = 4;
    public static final int DICS_FLAG_GLOBAL = 1;
    public static final int DIREG_DEV = 1;
    public static final int SPDRP_DEVICEDESC = 0;
    public static final int SPDRP_MFG = 11;

    public static final int STATUS_PENDING = 0x103;
    public static final int STATUS_CANCELLED = 0xC000_0120;

    public static final int SYNCHRONIZE = 0x10_0000;
    public static final int GENERIC_ALL = 0x1000_0000;
    public static final int FILE_GENERIC_READ = 0x12_0089;
    public static final int FILE_GENERIC_WRITE = 0x12_0116;
    public static final int FILE_ALL_ACCESS = 0x1F_01FF;
    public static final int FILE_WRITE_DATA = 2;
    public static final int FILE_READ_ATTRIBUTES = 0x80;
    public static final int FILE_APPEND_DATA = 4;
    public static final int FILE_BEGIN = 0;
    public static final int FILE_CURRENT = 1;
    public static final int IOCTL_DISK_GET_LENGTH_INFO = 0x7_405C;
    public static final int FSCTL_ALLOW_EXTENDED_DASD_IO = 0x9_0083;
    public static final int PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
    public static final int TIMER_ALL_ACCESS = 0x1F_0003;

    public static final int TOKEN_QUERY = 8;
    public static final int TokenUser = 1;
    public static final int ACL_REVISION = 2;
    public static final int SECURITY_DESCRIPTOR_REVISION = 1;
    public static final int SECURITY_MAX_SID_SIZE = 68;

    @InC("FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE")
    public static final int FILE_SHARE_ALL = 7;

    public static final int CREATE_NEW = 1;
    public static final int OPEN_EXISTING = 3;
    public static final int OPEN_ALWAYS = 4;
    public static final int FILE_OPEN = 1;
    public static final int FILE_FLAG_WRITE_THROUGH = 0x8000_0000;
    public static final int FILE_FLAG_OVERLAPPED = 0x4000_0000;
    public static final int FILE_FLAG_NO_BUFFERING = 0x2000_0000;
    public static final int FILE_FLAG_DELETE_ON_CLOSE = 0x400_0000;
    public static final int FILE_FLAG_BACKUP_SEMANTICS = 0x200_0000;
    public static final int FILE_FLAG_OPEN_REPARSE_POINT = 0x20_0000;
    public static final int FILE_FLAG_FIRST_PIPE_INSTANCE = 0x8_0000;
    public static final int SECURITY_SQOS_PRESENT = 0x10_0000;
    public static final int SECURITY_IDENTIFICATION = 0x1_0000;

    public static final int FILE_TYPE_DISK = 1;
    public static final int FILE_TYPE_CHAR = 2;
    public static final int FILE_TYPE_PIPE = 3;
    public static final int FILE_DEVICE_CONSOLE = 0x50;
    public static final int FILE_NO_INTERMEDIATE_BUFFERING = 8;
    public static final int FILE_SYNCHRONOUS_IO_ALERT = 0x10;
    public static final int FILE_SYNCHRONOUS_IO_NONALERT = 0x20;
    public static final int FILE_SKIP_COMPLETION_PORT_ON_SUCCESS = 1;

    public static final int ObjectBasicInformation = 0;
    public static final int ObjectTypeInformation = 2;
    public static final int FileFsDeviceInformation = 4;
    public static final int FileStandardInfo = 1;
    public static final int FileEndOfFileInfo = 6;
    public static final int FileModeInformation = 16;

    @InC(InC.DRIVER_KIT)
    public static final int FileIoCompletionNotificationInformation = 41;

    @InC(InC.DRIVER_KIT)
    public static final int FileReplaceCompletionInformation = 61;

    public static final int PIPE_SERVER_END = 1;
    public static final int PIPE_ACCESS_INBOUND = 1;
    public static final int PIPE_ACCESS_DUPLEX = 3;
    public static final int PIPE_READMODE_MESSAGE = 2;
    public static final int PIPE_TYPE_MESSAGE = 4;
    public static final int PIPE_REJECT_REMOTE_CLIENTS = 8;
    public static final int PIPE_UNLIMITED_INSTANCES = 255;

    public static final int STD_INPUT_HANDLE = -10;
    public static final int STD_OUTPUT_HANDLE = -11;
    public static final int STD_ERROR_HANDLE = -12;
    public static final int DUPLICATE_SAME_ACCESS = 2;
    public static final int STARTF_USESTDHANDLES = 0x100;
    public static final int CREATE_SUSPENDED = 4;
    public static final int CREATE_UNICODE_ENVIRONMENT = 0x400;
    public static final int EXTENDED_STARTUPINFO_PRESENT = 0x8_0000;
    public static final int CREATE_NO_WINDOW = 0x800_0000;
    public static final int PROC_THREAD_ATTRIBUTE_HANDLE_LIST = 0x2_0002;

    public static final int MAXDWORD = -1;
    public static final int NOPARITY = 0;
    public static final int ODDPARITY = 1;
    public static final int EVENPARITY = 2;
    public static final int MARKPARITY = 3;
    public static final int SPACEPARITY = 4;
    public static final int ONESTOPBIT = 0;
    public static final int ONE5STOPBITS = 1;
    public static final int TWOSTOPBITS = 2;
    public static final int DTR_CONTROL_ENABLE = 1;
    public static final int RTS_CONTROL_ENABLE = 1;
    public static final int RTS_CONTROL_HANDSHAKE = 2;
    public static final int SETRTS = 3;
    public static final int CLRRTS = 4;
    public static final int SETDTR = 5;
    public static final int CLRDTR = 6;
    public static final int SETBREAK = 8;
    public static final int CLRBREAK = 9;
    public static final int MS_CTS_ON = 0x10;
    public static final int MS_DSR_ON = 0x20;
    public static final int MS_RING_ON = 0x40;
    public static final int MS_RLSD_ON = 0x80;
    public static final int PURGE_TXCLEAR = 4;
    public static final int PURGE_RXCLEAR = 8;

    public static final int CREATE_WAITABLE_TIMER_HIGH_RESOLUTION = 2;

    @InC("MAKEWORD(2, 2)")
    static final int WINSOCK_VERSION = 0x202;

    public static final int AF_INET = 2;
    public static final int AF_INET6 = 23;
    public static final int SOCK_STREAM = 1;
    public static final int SOCK_DGRAM = 2;
    static final int WSA_FLAG_OVERLAPPED = 1;
    static final int WSA_FLAG_NO_HANDLE_INHERIT = 0x80;
    public static final int SD_SEND = 1;
    public static final int FIONBIO = 0x8004_667E;
    public static final int FIONREAD = 0x4004_667F;
    static final int SIO_GET_EXTENSION_FUNCTION_POINTER = 0xC800_0006;
    static final int SIO_UDP_CONNRESET = 0x9800_000C;

    @InC("_WSAIOW(IOC_VENDOR, 15)")
    static final int SIO_UDP_NETRESET = 0x9800_000F;

    public static final int SIO_BSP_HANDLE = 0x4800_001B;
    public static final int SIO_BSP_HANDLE_SELECT = 0x4800_001C;
    public static final int SIO_BSP_HANDLE_POLL = 0x4800_001D;
    public static final int SIO_BASE_HANDLE = 0x4800_0022;

    public static final int SOL_SOCKET = 0xFFFF;
    public static final int SO_REUSEADDR = 4;
    public static final int SO_KEEPALIVE = 8;
    public static final int SO_BROADCAST = 0x20;
    public static final int SO_LINGER = 0x80;
    public static final int SO_SNDBUF = 0x1001;
    public static final int SO_RCVBUF = 0x1002;
    public static final int SO_TYPE = 0x1008;
    public static final int SO_PROTOCOL_INFOW = 0x2005;
    public static final int SO_UPDATE_ACCEPT_CONTEXT = 0x700B;
    public static final int SO_UPDATE_CONNECT_CONTEXT = 0x7010;
    public static final int IPPROTO_IP = 0;
    public static final int IPPROTO_TCP = 6;
    public static final int IPPROTO_IPV6 = 41;
    public static final int TCP_NODELAY = 1;
    public static final int TCP_KEEPIDLE = 3;
    public static final int TCP_KEEPCNT = 16;
    public static final int TCP_KEEPINTVL = 17;
    public static final int IP_TOS = 3;
    public static final int IP_MULTICAST_IF = 9;
    public static final int IP_MULTICAST_TTL = 10;
    public static final int IP_MULTICAST_LOOP = 11;
    public static final int IP_ADD_MEMBERSHIP = 12;
    public static final int IP_DROP_MEMBERSHIP = 13;
    public static final int IPV6_JOIN_GROUP = 12;
    public static final int IPV6_LEAVE_GROUP = 13;
    public static final int IPV6_MULTICAST_IF = 9;
    public static final int IPV6_MULTICAST_HOPS = 10;
    public static final int IPV6_MULTICAST_LOOP = 11;
    public static final int IPV6_V6ONLY = 27;

    private Win() {}
}

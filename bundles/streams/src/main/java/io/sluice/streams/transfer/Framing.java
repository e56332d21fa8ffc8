package io.sluice.streams.transfer;

/** How freely a channel's bytes may be cut and joined. */
public enum Framing {
    /** Any way at all: writes are gathered, and steps shrink when memory is short. */
    BYTES,
    /** Each step can be a record, so calls are never joined and a step always has its full size. */
    RECORDS,
    /** As {@link #RECORDS}, and a call that is longer than a step is still one message. */
    MESSAGES
}

package io.sluice.streams;

import io.sluice.api.OwnedHandle;
import io.sluice.streams.transfer.StreamChannel;

/** A stream on one native handle. */
abstract class HandleStream extends ChannelStream implements HandleHolder {
    HandleStream(StreamChannel channel) {
        super(channel);
    }

    @Override
    public void assign(OwnedHandle handle) {
        channel.assign(handle);
    }

    @Override
    public OwnedHandle release() {
        return channel.release();
    }

    @Override
    public long nativeHandle() {
        return channel.nativeHandle();
    }
}

package io.sluice.streams;

import io.sluice.api.OwnedHandle;
import io.sluice.streams.queue.IoChannel;

/** An object on one native handle that is not a stream. */
abstract class HandleObject extends AbstractIoObject implements HandleHolder {
    HandleObject(IoChannel channel) {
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

package dev.polyview.client;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.apache.commons.codec.digest.DigestUtils;

/** Uploads the written bytes as archive parts. Parts that the service has from an earlier attempt are skipped. */
public final class ChunkedUploadStream extends OutputStream {
    private static final int PART_BYTES = 8 << 20;

    private final ApiClient api;
    private final String path;
    private final LongConsumer progressListener;
    private final Set<String> uploadedHashes;
    private final List<String> partHashes = new ArrayList<>();
    private final ByteBuffer buffer = ByteBuffer.allocate(PART_BYTES);
    private int skippedPartCount;

    /** {@code progressListener} receives the approximate number of bytes uploaded. */
    public ChunkedUploadStream(ApiClient api, String datasetPath, LongConsumer progressListener) {
        this.api = api;
        this.progressListener = progressListener;
        path = datasetPath + "/parts";
        uploadedHashes = Set.copyOf(api.get(path).findValuesAsString("sha256"));
    }

    /** Returns the parts' hashes in order. The list is complete after {@link #close}. */
    public List<String> getPartHashes() {
        return partHashes;
    }

    public int getSkippedPartCount() {
        return skippedPartCount;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int writtenCount = 0; writtenCount < length; ) {
            int copyCount = Math.min(length - writtenCount, buffer.remaining());
            buffer.put(bytes, offset + writtenCount, copyCount);
            writtenCount += copyCount;
            if (!buffer.hasRemaining()) {
                uploadPart();
            }
        }
    }

    @Override
    public void close() {
        if (buffer.position() > 0) {
            uploadPart();
        }
    }

    private void uploadPart() {
        byte[] bytes = Arrays.copyOf(buffer.array(), buffer.position());
        buffer.clear();
        partHashes.add(DigestUtils.sha256Hex(bytes));
        if (uploadedHashes.contains(partHashes.getLast())) {
            skippedPartCount++;
        } else {
            api.postBytes(path, bytes);
        }
        progressListener.accept((long) partHashes.size() * PART_BYTES);
    }
}

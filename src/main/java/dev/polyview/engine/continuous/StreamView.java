package dev.polyview.engine.continuous;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.LiveVideoExtractor;
import dev.polyview.engine.descriptor.PersonPresence;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.descriptor.VideoFeatureBuffer;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.engine.instant.FrameCursor;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.table.FrameTimestamps;
import dev.polyview.engine.io.table.Table;
import dev.polyview.engine.io.table.TableLimits;
import dev.polyview.engine.io.table.TiedFrameBuffer;
import dev.polyview.engine.io.video.VideoReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/** The recent frames of one view of a stream. Its times are on the input's clock. */
final class StreamView implements AutoCloseable {
    /** A view may send this multiple of its training rate, or {@link #MIN_RATE_LIMIT} if that is more, on average. */
    private static final double MAX_RATE_RATIO = 4;

    private static final double MIN_RATE_LIMIT = 250;
    /** Columns with the name of a label or an id are accepted, and ignored. */
    private static final int MAX_EXTRA_COLUMNS = 4;

    private static final int BYTES_PER_FRAME = 80;
    private static final short[] NO_FEATURES = {};

    /**
     * A frame of a table, with the view's columns as sent, or of a video, with its features in half precision.
     *
     * @param receivedSeconds the time of the input that completed the frame
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record Frame(
            double seconds, double receivedSeconds, double[] values, short[] features, PersonPresence person) {}

    final InputSchema.View schema;
    final @Nullable Double rate;

    /** Whether the stream advances without waiting for this view. */
    boolean isSuspended;

    private final double maxFrameCount;
    private final List<String> columnNames;
    private final List<Frame> frames = new ArrayList<>();
    private final TiedFrameBuffer tiedFrames = new TiedFrameBuffer(this::addTableFrame);
    private int[] columnIndices = new int[0];
    private int inputColumnCount = -1;
    private @Nullable LiveVideoExtractor extractor;
    private long inputCount;
    private long removedCount;
    private double inputSeconds = Double.NEGATIVE_INFINITY;

    /** The view holds up to {@code maxSeconds} of frames. */
    StreamView(InputSchema.View schema, StreamRecognizer.ViewInput input, double maxSeconds) {
        this.schema = schema;
        maxFrameCount = maxSeconds * getMaxRate(schema);
        rate = input.rate();
        columnNames = input.columns();
        new TimeRange(null, null, null, rate).requireValid();
        if (isVideo() && schema.descriptorType() == DescriptorType.RADIAL) {
            throw new BadInputException("the radial descriptor cannot be computed live; train with another descriptor");
        }
        if (!columnNames.isEmpty()) {
            if (columnNames.stream()
                            .map(name -> name.toLowerCase(Locale.ROOT))
                            .distinct()
                            .count()
                    < columnNames.size()) {
                throw new BadInputException("the names in columns must be distinct");
            }
            matchColumns(new FeatureSchema(ViewKind.TABLE, columnNames.size(), columnNames));
        }
    }

    static long estimateBytes(InputSchema.View view, double maxSeconds) {
        boolean isVideo = view.featureSchema().kind() == ViewKind.VIDEO;
        long valueBytes = isVideo
                ? (long) Short.BYTES * VideoTerm.STORED_FEATURE_COUNT
                : (long) Double.BYTES * (view.featureSchema().featureCount() + MAX_EXTRA_COLUMNS);
        return (long) (maxSeconds * getMaxRate(view) * (BYTES_PER_FRAME + valueBytes))
                + (isVideo ? LiveVideoExtractor.estimateBytes() : 0);
    }

    boolean isVideo() {
        return schema.featureSchema().kind() == ViewKind.VIDEO;
    }

    /** Returns the time of the next input, given its timestamp if it has one. */
    double resolveSeconds(@Nullable Double timestamp) {
        if (timestamp == null && rate == null) {
            throw new BadInputException("the frames need seconds, because the view has no rate");
        }
        double seconds = timestamp != null ? timestamp : inputCount / requireNonNull(rate);
        TimeRange.requireValidSeconds("seconds", seconds);
        if (seconds < inputSeconds || (isVideo() && seconds == inputSeconds)) {
            throw new BadInputException("seconds must ascend, but %s follows %s", seconds, inputSeconds);
        }
        return seconds;
    }

    void addFrame(double seconds, double[] values) {
        if (inputColumnCount < 0 || isVideo()) {
            matchColumns(new FeatureSchema(ViewKind.TABLE, values.length, List.of()));
        }
        if (values.length != inputColumnCount) {
            throw new BadInputException(
                    "expected %d values in each frame, but got %d", inputColumnCount, values.length);
        }
        if (Arrays.stream(values).anyMatch(value -> Math.abs(value) > TableLimits.MAX_MAGNITUDE)) {
            throw new BadInputException("a value's magnitude exceeds the maximum of %.0e", TableLimits.MAX_MAGNITUDE);
        }
        inputSeconds = seconds;
        inputCount++;
        tiedFrames.addFrame(values.clone(), seconds);
    }

    void addImage(double seconds, byte[] encodedImage) {
        if (!isVideo()) {
            throw new BadInputException("expected frames of a table, but got an image");
        }
        if (extractor == null) {
            extractor = new LiveVideoExtractor(this::addVideoFrame);
        }
        inputSeconds = seconds;
        inputCount++;
        extractor.addImage(seconds, encodedImage);
    }

    void finish() {
        tiedFrames.flush();
        if (extractor != null) {
            extractor.finish();
        }
    }

    /** Returns the time that the input so far would span at the training clips' rate. */
    double computeNominalSeconds() {
        return inputCount / schema.frameRate();
    }

    double getInputSeconds() {
        return inputSeconds;
    }

    int frameCount() {
        return frames.size();
    }

    /** Returns the time of a retained frame. */
    double getSeconds(int frameIndex) {
        return frames.get(frameIndex).seconds;
    }

    /** Returns the time of the newest frame, which for video is earlier than that of the newest input. */
    double getNewestSeconds() {
        return frames.isEmpty() ? Double.NEGATIVE_INFINITY : frames.getLast().seconds;
    }

    /** Returns the time of the input with which this view reached {@code seconds}, or else that of its newest input. */
    double findReceivedSeconds(double seconds) {
        int index = findFrame(seconds);
        return index < frames.size() ? frames.get(index).receivedSeconds : inputSeconds;
    }

    /** Removes in batches, because that shifts the other frames. */
    void removeBefore(double seconds) {
        int count = findFrame(seconds) - 1;
        if (count > frames.size() / 8) {
            frames.subList(0, count).clear();
            removedCount += count;
        }
    }

    /** The clip's times are relative to {@code originSeconds}. */
    Optional<Clip> sliceClip(double startSeconds, double endSeconds, double originSeconds) {
        List<Frame> slice =
                frames.subList(findFrame(startSeconds), Math.max(findFrame(startSeconds), findFrame(endSeconds)));
        if (slice.size() < 2) {
            return Optional.empty();
        }
        FrameTimestamps timestamps = FrameTimestamps.ofSeconds(slice.stream()
                .mapToDouble(frame -> frame.seconds - originSeconds)
                .toArray());
        if (isVideo()) {
            byte[] personFlags = new byte[slice.getFirst().person == PersonPresence.NOT_SEARCHED ? 0 : slice.size()];
            for (int i = 0; i < personFlags.length; i++) {
                personFlags[i] = (byte) (slice.get(i).person == PersonPresence.FOUND ? 1 : 0);
            }
            List<short[]> rows = slice.stream().map(Frame::features).toList();
            return Optional.of(Clip.ofRecording(FrameFeatures.ofVideo(rows, personFlags, timestamps, rows.size())));
        }
        DMatrixRMaj values = new DMatrixRMaj(slice.stream().map(Frame::values).toArray(double[][]::new));
        return Optional.of(Clip.ofRecording(FeatureExtractor.extract(new Table(columnNames, values, timestamps))));
    }

    /** {@code clock} converts the input's times. */
    FrameCursor openCursor(DoubleUnaryOperator clock) {
        return new FrameCursor() {
            private long nextIndex;

            @Override
            public boolean advance() {
                nextIndex = Math.max(nextIndex, removedCount);
                boolean hasFrame = nextIndex < removedCount + frames.size();
                nextIndex += hasFrame ? 1 : 0;
                return hasFrame;
            }

            @Override
            public double seconds() {
                return clock.applyAsDouble(getFrame().seconds);
            }

            @Override
            public void readValues(double[] target) {
                Frame frame = getFrame();
                for (int column = 0; column < target.length; column++) {
                    int source = columnIndices[column];
                    target[column] = source < 0
                            ? Double.NaN
                            : isVideo() ? Float.float16ToFloat(frame.features[source]) : frame.values[source];
                }
            }

            @Override
            public boolean lacksPerson() {
                return getFrame().person == PersonPresence.NOT_FOUND;
            }

            private Frame getFrame() {
                return frames.get((int) (nextIndex - 1 - removedCount));
            }
        };
    }

    @Override
    public void close() {
        if (extractor != null) {
            extractor.close();
        }
    }

    private void addTableFrame(double[] values, double seconds) {
        appendFrame(new Frame(seconds, inputSeconds, values, NO_FEATURES, PersonPresence.NOT_SEARCHED));
    }

    private void addVideoFrame(LiveVideoExtractor.Frame frame) {
        if (inputColumnCount < 0) {
            matchColumns(new FeatureSchema(ViewKind.VIDEO, frame.features().length, List.of()));
        }
        appendFrame(new Frame(
                frame.seconds(),
                inputSeconds,
                new double[0],
                VideoFeatureBuffer.encodeFloat16(frame.features()),
                frame.person()));
    }

    private void matchColumns(FeatureSchema input) {
        columnIndices = schema.findColumnIndices(input);
        if (!isVideo() && input.featureCount() > schema.featureSchema().featureCount() + MAX_EXTRA_COLUMNS) {
            throw new BadInputException("a frame may have at most %d unused columns", MAX_EXTRA_COLUMNS);
        }
        inputColumnCount = input.featureCount();
    }

    private void appendFrame(Frame frame) {
        if (frames.size() >= maxFrameCount) {
            throw new BadInputException(
                    "the frame rate exceeds this view's maximum of %.0f per second; check the unit of seconds",
                    getMaxRate(schema));
        }
        frames.add(frame);
    }

    private static double getMaxRate(InputSchema.View view) {
        return view.featureSchema().kind() == ViewKind.VIDEO
                ? VideoReader.MAX_FRAME_RATE
                : Math.max(MIN_RATE_LIMIT, MAX_RATE_RATIO * view.frameRate());
    }

    /** Returns the index of the first frame at or after {@code seconds}. */
    private int findFrame(double seconds) {
        int low = 0;
        for (int high = frames.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (frames.get(middle).seconds >= seconds - TimeRange.TOLERANCE_SECONDS) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}

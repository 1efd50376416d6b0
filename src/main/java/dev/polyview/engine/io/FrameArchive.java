package dev.polyview.engine.io;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.math.Median;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/**
 * A zip archive with one numbered file for each frame: images, or the JSON pose files that OpenPose writes. If the
 * archive contains both, only the images are read.
 */
public final class FrameArchive implements AutoCloseable {
    private static final Set<String> IMAGE_EXTENSIONS =
            Set.of("png", "jpg", "jpeg", "bmp", "tif", "tiff", "webp", "pbm", "pgm", "ppm");
    private static final int MAX_ENTRIES = 250_000;
    private static final int MAX_FRAME_BYTES = 256 << 20;
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

    private final BoundedZip zip;
    private final List<Frame> frames;

    private record Frame(long number, ZipArchiveEntry entry) {}

    private FrameArchive(BoundedZip zip) {
        this.zip = zip;
        List<ZipArchiveEntry> imageEntries = findNumberedEntries(zip, FrameArchive::isImage);
        List<ZipArchiveEntry> entries =
                imageEntries.isEmpty() ? findNumberedEntries(zip, FrameArchive::isFrameFile) : imageEntries;
        if (entries.isEmpty()) {
            throw new BadInputException("the directory contains no numbered image or JSON files");
        }
        frames = sortByFrameNumber(entries);
    }

    /** Returns whether {@code fileName} has an image or JSON extension. */
    public static boolean isFrameFile(String fileName) {
        return isImage(fileName) || MediaFile.parseExtension(fileName).equals("json");
    }

    private static boolean isImage(String fileName) {
        return IMAGE_EXTENSIONS.contains(MediaFile.parseExtension(fileName));
    }

    public static FrameArchive open(Path file) {
        BoundedZip zip = BoundedZip.open(file, MAX_ENTRIES);
        try {
            return new FrameArchive(zip);
        } catch (RuntimeException exception) {
            zip.close();
            throw exception;
        }
    }

    private static List<ZipArchiveEntry> findNumberedEntries(BoundedZip zip, Predicate<String> nameFilter) {
        return zip.fileEntries().stream()
                .filter(entry ->
                        nameFilter.test(entry.getName()) && !parseNumbers(entry).isEmpty())
                .toList();
    }

    /**
     * Sorts the entries by frame number. A file name may contain several numbers; the frame number is the first one
     * whose value is different in every name.
     */
    private static List<Frame> sortByFrameNumber(List<ZipArchiveEntry> entries) {
        List<List<Long>> numbersByEntry =
                entries.stream().map(FrameArchive::parseNumbers).toList();
        int numberCount = numbersByEntry.stream().mapToInt(List::size).min().orElseThrow();
        for (int numberIndex = 0; numberIndex < numberCount; numberIndex++) {
            TreeMap<Long, Frame> framesByNumber = new TreeMap<>();
            for (int entryIndex = 0; entryIndex < entries.size(); entryIndex++) {
                long number = numbersByEntry.get(entryIndex).get(numberIndex);
                framesByNumber.put(number, new Frame(number, entries.get(entryIndex)));
            }
            if (framesByNumber.size() == entries.size()) {
                return List.copyOf(framesByNumber.values());
            }
        }
        throw new BadInputException(
                "the directory's files do not have unique frame numbers; use one directory for each recording");
    }

    /** Returns the digit sequences in the entry's file name, excluding its directory and extension. */
    private static List<Long> parseNumbers(ZipArchiveEntry entry) {
        return NUMBER.matcher(entry.getName().replaceFirst("(?s).*[/\\\\]", "").replaceFirst("\\.\\w+$", ""))
                .results()
                .map(digits -> Long.valueOf(digits.group()))
                .toList();
    }

    public boolean containsImages() {
        return isImage(getEntryName(0));
    }

    public int frameCount() {
        return frames.size();
    }

    /**
     * Returns each frame's offset from the first frame, in units of the median difference between consecutive frame
     * numbers. A gap in the numbering therefore becomes a gap in time.
     */
    public double[] computeFramePositions() {
        double medianStep = Median.of(IntStream.range(1, frameCount())
                .mapToDouble(i -> (double) (frames.get(i).number - frames.get(i - 1).number)));
        return IntStream.range(0, frameCount())
                .mapToDouble(i -> i == 0 ? 0 : (double) (frames.get(i).number - frames.getFirst().number) / medianStep)
                .toArray();
    }

    public String getEntryName(int frameIndex) {
        return frames.get(frameIndex).entry.getName();
    }

    public byte[] readFrame(int frameIndex) {
        return zip.readEntry(frames.get(frameIndex).entry, MAX_FRAME_BYTES);
    }

    @Override
    public void close() {
        zip.close();
    }
}

package dev.polyview.demo;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.polyview.engine.io.ReproducibleZipOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;

/** Renders a synthetic dataset to a zip archive that can be imported. */
public final class SyntheticDatasetWriter {
    private SyntheticDatasetWriter() {}

    /** Returns one sequence for each actor and action. Actors are numbered from 1. */
    public static List<SyntheticSequence> createSequences(int actorCount, Collection<Action> actions) {
        List<SyntheticSequence> sequences = new ArrayList<>();
        for (int actor = 1; actor <= actorCount; actor++) {
            for (Action action : actions) {
                sequences.add(new SyntheticSequence(actor, action, 1));
            }
        }
        return List.copyOf(sequences);
    }

    /**
     * Writes a zip archive with {@code manifest.csv} and one MP4 clip for each sequence and camera.
     *
     * @param onSequenceWritten receives the number of sequences written so far, on the calling thread
     */
    public static void writeArchive(
            List<SyntheticSequence> sequences, Framing framing, Path zipFile, IntConsumer onSequenceWritten) {
        try (ReproducibleZipOutputStream archive = new ReproducibleZipOutputStream(Files.newOutputStream(zipFile));
                ExecutorService executor =
                        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            addEntry(archive, "manifest.csv", createManifest(sequences));
            Queue<CompletableFuture<byte[]>> pendingClips = new ArrayDeque<>();
            for (SyntheticSequence sequence : sequences) {
                for (CameraPosition camera : CameraPosition.values()) {
                    pendingClips.add(
                            CompletableFuture.supplyAsync(() -> renderClip(sequence, camera, framing), executor));
                }
            }
            try {
                int writtenCount = 0;
                for (SyntheticSequence sequence : sequences) {
                    for (CameraPosition camera : CameraPosition.values()) {
                        addEntry(
                                archive,
                                sequence.getClipFileName(camera),
                                pendingClips.remove().join());
                    }
                    onSequenceWritten.accept(++writtenCount);
                }
            } finally {
                // After a failure, cancel the queued clips so that closing the executor does not wait for them.
                pendingClips.forEach(clip -> clip.cancel(false));
            }
        } catch (IOException exception) {
            throw new UncheckedIOException("cannot write archive " + zipFile, exception);
        }
    }

    private static byte[] createManifest(List<SyntheticSequence> sequences) throws IOException {
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().build(text)) {
            csv.writeRecord("sequence", "actor", "label", "view", "file");
            for (SyntheticSequence sequence : sequences) {
                for (CameraPosition camera : CameraPosition.values()) {
                    csv.writeRecord(
                            sequence.sequenceName(),
                            sequence.actorName(),
                            sequence.action().label(),
                            camera.viewName(),
                            sequence.getClipFileName(camera));
                }
            }
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** Renders to a temporary file, because the MP4 muxer requires seekable output. */
    private static byte[] renderClip(SyntheticSequence sequence, CameraPosition camera, Framing framing) {
        try {
            Path file = Files.createTempFile("polyview-clip-", ".mp4");
            file.toFile().deleteOnExit();
            try {
                sequence.renderVideo(camera, framing, file);
                return Files.readAllBytes(file);
            } finally {
                Files.delete(file);
            }
        } catch (IOException exception) {
            throw new UncheckedIOException("cannot render clip " + sequence.getClipFileName(camera), exception);
        }
    }

    private static void addEntry(ReproducibleZipOutputStream archive, String name, byte[] content) throws IOException {
        archive.beginEntry(name);
        archive.write(content);
    }
}

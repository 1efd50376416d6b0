package dev.polyview.testsupport;

import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Builds import archives whose sequences are spans of long sensor recordings, with unlabelled pauses between them. */
public final class ContinuousRecordings {
    public static final int FRAME_RATE = 25;
    private static final int PAUSE_FRAME_COUNT = 10;

    private ContinuousRecordings() {}

    /** Each actor has one recording, named {@code actor-N}, with each label twice. */
    public static ImportArchiveBuilder createArchive(int actorCount) {
        ImportArchiveBuilder zip = new ImportArchiveBuilder();
        zip.manifest.set(0, "sequence,actor,label,view,file,start,end,rate");
        for (int actor = 1; actor <= actorCount; actor++) {
            addRecording(zip, "actor-" + actor, listGestures(actor, 1, 2), 0);
        }
        return zip;
    }

    public static List<Gesture> listGestures(int actor, int... repetitions) {
        return Arrays.stream(repetitions)
                .boxed()
                .flatMap(repetition ->
                        SyntheticSensorData.LABELS.stream().map(label -> new Gesture(actor, label, repetition)))
                .toList();
    }

    /** Adds a file {@code VIEW/NAME.csv} for each view. The ankle's starts {@code ankleLeadFrameCount} frames earlier. */
    public static void addRecording(
            ImportArchiveBuilder zip, String name, List<Gesture> gestures, int ankleLeadFrameCount) {
        for (String view : SyntheticSensorData.VIEWS) {
            String file = view + "/" + name + ".csv";
            List<double[]> frames = new ArrayList<>(Collections.nCopies(
                    view.equals("ankle") ? ankleLeadFrameCount : 0, new double[SyntheticSensorData.COLUMN_COUNT]));
            for (Gesture gesture : gestures) {
                double[][] action = gesture.generateFrames(view);
                frames.addAll(Collections.nCopies(PAUSE_FRAME_COUNT, action[0]));
                zip.manifest.add(String.format(
                        Locale.ROOT,
                        "%s,%s,%s,%s,%s,%.2f,%.2f,%d",
                        gesture.name(),
                        gesture.actorName(),
                        gesture.label(),
                        view,
                        file,
                        (double) frames.size() / FRAME_RATE,
                        (double) (frames.size() + action.length) / FRAME_RATE,
                        FRAME_RATE));
                frames.addAll(List.of(action));
            }
            zip.files.put(file, ImportArchiveBuilder.toCsv(frames.toArray(double[][]::new)));
        }
    }
}

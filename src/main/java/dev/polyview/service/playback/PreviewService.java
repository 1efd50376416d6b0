package dev.polyview.service.playback;

import dev.polyview.engine.tracking.PersonTracker;
import dev.polyview.engine.tracking.PreviewMontage;
import dev.polyview.engine.tracking.TrackedFrame;
import dev.polyview.service.security.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.stereotype.Service;

/** Runs the person tracker on a stored clip, to show what the descriptors receive. */
@Service
class PreviewService {
    private final StoredVideoService storedVideos;

    PreviewService(StoredVideoService storedVideos) {
        this.storedVideos = storedVideos;
    }

    Preview getPreview(Caller caller, String name, String sequence, String view) {
        return storedVideos.read(caller, name, sequence, view, openedVideo -> {
            List<PreviewFrame> frames = new ArrayList<>();
            trackPerson(openedVideo, trackedFrame -> frames.add(PreviewFrame.of(trackedFrame)));
            return Preview.of(openedVideo.video().displaySize(), frames);
        });
    }

    byte[] renderMontage(Caller caller, String name, String sequence, String view) {
        return storedVideos.read(caller, name, sequence, view, openedVideo -> {
            PreviewMontage montage = new PreviewMontage();
            trackPerson(openedVideo, montage::addFrame);
            return montage.encodePng();
        });
    }

    private static void trackPerson(StoredVideoService.OpenedVideo openedVideo, Consumer<TrackedFrame> sink) {
        PersonTracker.track(
                openedVideo.video(),
                openedVideo.annotations(),
                /* needsColor= */ false,
                openedVideo.context(),
                trackedFrame -> {
                    if (openedVideo.containsTime().test(trackedFrame.seconds())) {
                        sink.accept(trackedFrame);
                    }
                });
    }
}

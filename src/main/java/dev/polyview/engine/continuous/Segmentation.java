package dev.polyview.engine.continuous;

import dev.polyview.engine.recognition.Segment;
import java.util.List;

/**
 * The actions in a long recording.
 *
 * @param segments in time order
 * @param warnings one for each view that is out of range in most of the recording
 */
public record Segmentation(List<Segment> segments, List<String> warnings) {}

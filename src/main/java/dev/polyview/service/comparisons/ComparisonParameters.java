package dev.polyview.service.comparisons;

import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.validation.Protocol;
import dev.polyview.service.snapshots.Snapshot;
import java.util.List;

/** The stored parameters of a comparison. The first candidate is the baseline. */
record ComparisonParameters(Snapshot source, List<Candidate> candidates, Protocol protocol, long seed, int restarts) {

    record Candidate(String name, Recipe recipe) {}
}

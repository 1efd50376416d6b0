package dev.polyview.engine.hcrf;

import org.ejml.data.FMatrixRMaj;

/** A labelled training sequence. {@code frames} has one row for each frame and one column for each feature. */
public record HcrfExample(FMatrixRMaj frames, int labelIndex) {}

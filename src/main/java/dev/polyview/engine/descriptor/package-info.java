/**
 * Converts recordings to the descriptors that fusion and classification consume. {@link FeatureExtractor} computes the
 * per-frame features of a video or table, which are stored as {@link FrameFeatures}, and a {@link Clip} selects a time
 * range of them. {@link SequenceResampler} aligns the clips of one sequence, resamples them to the frame rate of an
 * {@link InputSchema}, and applies each view's {@link DescriptorType}.
 */
package dev.polyview.engine.descriptor;

package dev.polyview.engine.descriptor;

import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * A group of a video's features, which the view's classifier scores separately. A tracked video stores all three in this
 * order. A tight crop stores only {@link #BOX}, which for it is also the whole frame.
 */
public enum VideoTerm {
    /** The {@link MotionGrid} of the crop window around the subject. */
    BOX(MotionGrid.FEATURE_COUNT, MotionGrid.FEATURE_COUNT),
    /** The {@link MotionGrid} of the whole frame. */
    FRAME(MotionGrid.FEATURE_COUNT, MotionGrid.FEATURE_COUNT),
    /** The {@link PoseDescriptor}. */
    LANDMARKS(PoseDescriptor.STORED_FEATURE_COUNT, PoseDescriptor.FEATURE_COUNT);

    public static final List<VideoTerm> ALL = List.of(values());
    public static final int STORED_FEATURE_COUNT =
            ALL.stream().mapToInt(term -> term.storedFeatureCount).sum();

    private final int storedFeatureCount;
    private final int featureCount;

    VideoTerm(int storedFeatureCount, int featureCount) {
        this.storedFeatureCount = storedFeatureCount;
        this.featureCount = featureCount;
    }

    /** Returns the number of features in the term's descriptor. */
    public int featureCount() {
        return featureCount;
    }

    public static int countFeatures(List<VideoTerm> terms) {
        return terms.stream().mapToInt(VideoTerm::featureCount).sum();
    }

    /** Returns the index to which each feature of a video descriptor of this length moves in the mirror image. */
    public static int[] computeMirroredIndices(int descriptorLength) {
        IntStream.Builder indices = IntStream.builder();
        int offset = 0;
        for (VideoTerm term : descriptorLength == LANDMARKS.featureCount ? List.of(LANDMARKS) : ALL) {
            for (int index = 0; index < term.featureCount; index++) {
                indices.add(offset
                        + (term == LANDMARKS
                                ? PoseDescriptor.getMirroredFeatureIndex(index)
                                : MotionGrid.getMirroredFeatureIndex(index)));
            }
            offset += term.featureCount;
        }
        return indices.build().limit(descriptorLength).toArray();
    }

    /** Returns the number of stored features up to the end of this term. */
    public int getStoredEnd() {
        return ALL.indexOf(this) * MotionGrid.FEATURE_COUNT + storedFeatureCount;
    }

    /** A view that reads all stored features uses all terms. One that reads fewer uses only the last term that it reads. */
    static List<VideoTerm> selectTerms(int storedFeatureCount) {
        return storedFeatureCount == STORED_FEATURE_COUNT
                ? ALL
                : List.of(storedFeatureCount == FRAME.getStoredEnd() ? FRAME : BOX);
    }

    /** Returns the column of a recording that provides each of the first {@code columnCount} stored features. */
    static int[] findColumnIndices(int columnCount, int recordedColumnCount) {
        int gridLength = MotionGrid.FEATURE_COUNT;
        return IntStream.range(0, columnCount)
                .map(column -> column < recordedColumnCount
                        ? column
                        : column < 2 * gridLength ? column % gridLength : FeatureSchema.ABSENT)
                .toArray();
    }

    /** Concatenates the descriptors of {@code terms}. */
    static FeatureMatrix computeDescriptors(List<VideoTerm> terms, FeatureMatrix clip, double frameRate) {
        if (terms.size() == 1) {
            return terms.getFirst().computeDescriptors(clip, frameRate);
        }
        FeatureMatrix result = FeatureMatrix.ofValues(new FMatrixRMaj(clip.frameCount(), countFeatures(terms)));
        int offset = 0;
        for (VideoTerm term : terms) {
            FeatureMatrix descriptors = term.computeDescriptors(clip, frameRate);
            CommonOps_FDRM.insert(descriptors.offsets(), result.offsets(), 0, offset);
            CommonOps_DDRM.insert(descriptors.origin(), result.origin(), 0, offset);
            offset += term.featureCount;
        }
        return result;
    }

    private FeatureMatrix computeDescriptors(FeatureMatrix clip, double frameRate) {
        int offset = getStoredEnd() - storedFeatureCount;
        FeatureMatrix stored = clip.featureCount() == storedFeatureCount
                ? clip
                : FeatureMatrix.ofValues(CommonOps_FDRM.extract(
                        clip.offsets(), 0, clip.frameCount(), offset, offset + storedFeatureCount));
        return this == LANDMARKS
                ? PoseDescriptor.computeDescriptors(stored, frameRate)
                : MotionGrid.computeDescriptors(stored, frameRate);
    }
}

package dev.polyview.service.config;

/** The limits in bytes that result from {@link PolyviewProperties.HeapFractions} and the maximum heap size. */
public record HeapLimits(long jobBytes, int modelFileBytes, int jsonBodyBytes, long featureCacheBytes) {
    private static final int MAX_MODEL_FILE_BYTES = 1 << 30;
    private static final int MAX_JSON_BODY_BYTES = 256 << 20;

    static HeapLimits of(PolyviewProperties.HeapFractions fractions, long heapBytes) {
        return new HeapLimits(
                (long) (fractions.jobs() * heapBytes),
                (int) Math.min(MAX_MODEL_FILE_BYTES, fractions.modelFile() * heapBytes),
                (int) Math.min(MAX_JSON_BODY_BYTES, fractions.jsonBodies() * heapBytes),
                (long) (fractions.featureCache() * heapBytes));
    }
}

package dev.polyview.engine.hcrf;

import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.SmallGemmKernel;
import dev.polyview.engine.math.Softmax;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.FMatrixRMaj;

/**
 * The scaled forward-backward algorithm for an {@link Hcrf}. It operates on probabilities and renormalises once for
 * each frame, so the inner loop has no logarithm or exponential.
 *
 * <p>Up to {@link #BATCH_SIZE} sequences are processed together, which makes each step a small matrix product that
 * loads each transition potential once for all of them. No sequence affects the result of another. A <em>slot</em> of a
 * buffer holds one time step: one padded row of states for each sequence, indexed by {@code row}.
 *
 * <p>Instances reuse their buffers and are not thread-safe.
 */
final class ForwardBackward {
    /** The maximum number of sequences in one call, which is independent of the minibatch size of training. */
    static final int BATCH_SIZE = SmallGemmKernel.TILE_ROWS;

    /**
     * If the forward variables of all labels need more floats than this, only one label's are stored at a time, and the
     * forward pass is repeated before each backward pass.
     */
    private static final int MAX_CACHED_ALPHAS = 1 << 23;

    /** The product of this many scale factors is well within the range of a double, so they share one logarithm. */
    private static final int FRAMES_PER_LOGARITHM = 16;

    private final Potentials potentials;
    private final WeightLayout layout;
    private final int width;
    private final int slotSize;
    private final int emissionWidth;
    private final int emissionFrameStride;
    private final boolean useTwoVectorKernel;
    private final SmallGemmKernel emissionScoreGemm;
    private final SmallGemmKernel emissionGradientGemm;
    private final SmallGemmKernel transitionGemm;
    private final SmallGemmKernel transitionGradientGemm;

    private List<FMatrixRMaj> sequences = List.of();
    private final int[] lengths = new int[BATCH_SIZE];
    private int maxLength;
    private boolean cachesAllLabels;

    /** The exponentiated emission scores, indexed by frame, sequence and state. */
    private float[] emissions = new float[0];

    /** The scaled forward variables; see {@link #runForwardPass} for their slots. */
    private float[] alphas = new float[0];

    /** For each slot of {@link #alphas} and each sequence, the reciprocal of the sum of the forward variables. */
    private float[] scaleFactors = new float[0];

    /** The scaled backward variables of one label, each multiplied by its frame's emission and scale factor. */
    private float[] betas = new float[0];

    /** The state marginals times their gradient scales, summed over labels. Indexed like {@link #emissions}. */
    private float[] marginals = new float[0];

    ForwardBackward(Potentials potentials) {
        this.potentials = potentials;
        layout = potentials.layout;
        width = layout.transitionWidth();
        slotSize = BATCH_SIZE * width;
        emissionWidth = layout.emissionWidth();
        emissionFrameStride = BATCH_SIZE * emissionWidth;
        useTwoVectorKernel = TwoVectorStepKernel.supportsLayout(layout);
        emissionScoreGemm =
                new SmallGemmKernel(layout.featureCount(), 1, emissionWidth, emissionFrameStride, emissionWidth);
        emissionGradientGemm =
                new SmallGemmKernel(1, layout.featureCount(), emissionFrameStride, emissionWidth, emissionWidth);
        transitionGemm = new SmallGemmKernel(width, 1, width, width, width);
        transitionGradientGemm = new SmallGemmKernel(1, slotSize, slotSize, width, width);
    }

    /** Returns the label probabilities of at most {@link #BATCH_SIZE} sequences, indexed by sequence and label. */
    double[][] computeProbabilities(List<FMatrixRMaj> batch) {
        return applySoftmax(computeScores(batch, false));
    }

    /**
     * Returns {@code -log P(trueLabel | frames)} summed over the batch, and adds its gradient with respect to
     * {@link Potentials#forwardFactors} to {@code gradient}.
     *
     * @param errorThreshold a label adds nothing to a sequence's gradient if its probability differs from its target (1
     *     for the true label, otherwise 0) by less than this
     */
    double addGradient(List<FMatrixRMaj> batch, int[] trueLabels, double errorThreshold, float[] gradient) {
        double[][] scores = computeScores(batch, true);
        double[][] probabilities = applySoftmax(scores);
        betas = ensureCapacity(betas, (maxLength + 1) * slotSize);
        marginals = ensureCapacity(marginals, maxLength * emissionFrameStride);
        Arrays.fill(marginals, 0, maxLength * emissionFrameStride, 0);
        for (int label = 0; label < layout.labelCount(); label++) {
            float[] gradientScales = new float[BATCH_SIZE];
            int frameCount = 0;
            for (int row = 0; row < batch.size(); row++) {
                double error = probabilities[row][label] - (label == trueLabels[row] ? 1 : 0);
                if (Math.abs(error) >= errorThreshold) {
                    gradientScales[row] = (float) (error * potentials.computeScoreScale(lengths[row]));
                    frameCount = Math.max(frameCount, lengths[row]);
                }
            }
            if (frameCount > 0) {
                if (!cachesAllLabels) {
                    runForwardPass(label);
                }
                runBackwardPass(label, gradientScales, frameCount, gradient);
            }
        }
        double loss = 0;
        for (int row = 0; row < batch.size(); row++) {
            loss += Softmax.computeCrossEntropy(scores[row], trueLabels[row]);
            if (probabilities[row][trueLabels[row]] <= 1 - errorThreshold) {
                emissionGradientGemm.addProduct(
                        batch.get(row).data,
                        0,
                        marginals,
                        row * emissionWidth,
                        gradient,
                        0,
                        layout.featureCount(),
                        lengths[row]);
            }
        }
        return loss;
    }

    /** Runs the forward pass of each label, and returns the logits, indexed by sequence and label. */
    private double[][] computeScores(List<FMatrixRMaj> batch, boolean forGradient) {
        sequences = batch;
        Arrays.setAll(lengths, row -> row < batch.size() ? batch.get(row).numRows : 0);
        maxLength = Arrays.stream(lengths).max().orElseThrow();
        cachesAllLabels = forGradient && (long) layout.labelCount() * (maxLength + 2) * slotSize <= MAX_CACHED_ALPHAS;
        int slotCount = getFirstSlot(layout.labelCount() - 1) + maxLength + 2;
        alphas = ensureCapacity(alphas, slotCount * slotSize);
        scaleFactors = ensureCapacity(scaleFactors, slotCount * BATCH_SIZE);
        computeEmissions();
        double[][] scores = new double[batch.size()][layout.labelCount()];
        for (int label = 0; label < layout.labelCount(); label++) {
            runForwardPass(label);
            for (int row = 0; row < batch.size(); row++) {
                scores[row][label] = computeLogPartition(label, row) * potentials.computeScoreScale(lengths[row]);
            }
        }
        return scores;
    }

    /**
     * Fills {@link #emissions}. Each frame's maximum score is subtracted before exponentiation, which changes all
     * labels' scores equally. Emissions after the end of a sequence are zero.
     */
    private void computeEmissions() {
        int size = (maxLength + 1) * emissionFrameStride;
        emissions = ensureCapacity(emissions, size);
        Arrays.fill(emissions, 0, size, 0);
        for (int row = 0; row < BATCH_SIZE; row++) {
            if (lengths[row] > 0) {
                emissionScoreGemm.addProduct(
                        sequences.get(row).data,
                        0,
                        potentials.forwardFactors,
                        0,
                        emissions,
                        row * emissionWidth,
                        lengths[row],
                        layout.featureCount());
            }
            for (int frame = 0; frame <= maxLength; frame++) {
                int emissionOffset = frame * emissionFrameStride + row * emissionWidth;
                if (frame < lengths[row]) {
                    ForwardBackwardKernel.subtractMaxAndClamp(
                            emissions, emissionOffset, 1, potentials.emissionPadding, Potentials.MIN_LOG_EMISSION);
                } else {
                    Arrays.fill(emissions, emissionOffset, emissionOffset + emissionWidth, Potentials.LOG_ZERO);
                }
            }
        }
        ElementwiseKernel.exp(emissions, 0, size);
    }

    /**
     * Fills a label's forward variables. Its slot 0 is the initial vector, which selects the first-frame row of the
     * transition block, and slot {@code t + 1} is frame {@code t}. The matrix product of a step also yields the sum of
     * the previous slot, by which the result is divided. The sum for the last frame therefore needs one extra step.
     */
    private void runForwardPass(int label) {
        int firstSlot = getFirstSlot(label);
        // The general steps accumulate into their slots. The slots are all cleared here, and not in each step, because
        // a load directly after a store to the same address stalls.
        Arrays.fill(alphas, firstSlot * slotSize, (firstSlot + (useTwoVectorKernel ? 1 : maxLength + 2)) * slotSize, 0);
        for (int row = 0; row < BATCH_SIZE; row++) {
            alphas[firstSlot * slotSize + row * width + layout.statesPerLabel()] = 1;
        }
        for (int frame = 0; frame <= maxLength; frame++) {
            if (useTwoVectorKernel) {
                TwoVectorStepKernel.stepForward(
                        potentials, label, alphas, scaleFactors, firstSlot + frame, emissions, frame, lengths);
            } else {
                stepForward(label, firstSlot + frame, frame);
            }
        }
    }

    private void stepForward(int label, int slot, int frame) {
        int nextSlotOffset = (slot + 1) * slotSize;

        transitionGemm.addProduct(
                alphas,
                slot * slotSize,
                potentials.forwardFactors,
                layout.getBlockOffset(label),
                alphas,
                nextSlotOffset,
                BATCH_SIZE,
                layout.blockRowCount());
        for (int row = 0; row < BATCH_SIZE; row++) {
            int rowOffset = nextSlotOffset + row * width;
            float scaleFactor = frame <= lengths[row] ? 1 / alphas[rowOffset + layout.statesPerLabel()] : 0;
            scaleFactors[slot * BATCH_SIZE + row] = scaleFactor;
            ForwardBackwardKernel.multiplyScaled(
                    alphas, rowOffset, emissions, getEmissionOffset(label, frame, row), scaleFactor, width);
            // Clears the sum column. With private states, its emission is that of the next label's state, and not 0.
            alphas[rowOffset + layout.statesPerLabel()] = 0;
        }
    }

    private double computeLogPartition(int label, int row) {
        double logPartition = (double) potentials.logShifts[label] * lengths[row];
        for (int startFrame = 1; startFrame <= lengths[row]; startFrame += FRAMES_PER_LOGARITHM) {
            double product = 1;
            for (int frame = startFrame; frame < startFrame + FRAMES_PER_LOGARITHM && frame <= lengths[row]; frame++) {
                product *= scaleFactors[(getFirstSlot(label) + frame) * BATCH_SIZE + row];
            }
            logPartition -= StrictMath.log(product);
        }
        return logPartition;
    }

    /**
     * Adds one label's terms to {@link #marginals} and to the transition block of {@code gradient}.
     *
     * @param gradientScales for each sequence, the derivative of the loss with respect to the label's log partition
     *     function, or 0 to skip the sequence. Beta is initialised with this value, so {@code alpha * beta} is already
     *     the marginal's contribution to the gradient
     */
    private void runBackwardPass(int label, float[] gradientScales, int frameCount, float[] gradient) {
        int firstSlot = getFirstSlot(label);
        Arrays.fill(betas, useTwoVectorKernel ? frameCount * slotSize : 0, (frameCount + 1) * slotSize, 0);
        float[] initialBetas = new float[BATCH_SIZE];
        for (int frame = frameCount - 1; frame >= 0; frame--) {
            for (int row = 0; row < BATCH_SIZE; row++) {
                initialBetas[row] = frame == lengths[row] - 1
                        ? gradientScales[row] * scaleFactors[(firstSlot + frame + 1) * BATCH_SIZE + row]
                        : 0;
            }
            if (useTwoVectorKernel) {
                TwoVectorStepKernel.stepBackward(
                        potentials,
                        label,
                        alphas,
                        scaleFactors,
                        firstSlot + frame,
                        emissions,
                        frame,
                        initialBetas,
                        betas,
                        marginals);
            } else {
                stepBackward(label, firstSlot + frame, frame, initialBetas, gradientScales);
            }
        }
        for (int row = 0; row < BATCH_SIZE; row++) {
            if (gradientScales[row] != 0) {
                transitionGradientGemm.addProduct(
                        alphas,
                        firstSlot * slotSize + row * width,
                        betas,
                        row * width,
                        gradient,
                        layout.getBlockOffset(label),
                        layout.blockRowCount(),
                        lengths[row]);
            }
        }
    }

    private void stepBackward(int label, int slot, int frame, float[] initialBetas, float[] gradientScales) {
        int frameOffset = frame * slotSize;

        transitionGemm.addProduct(
                betas,
                frameOffset + slotSize,
                potentials.backwardFactors,
                layout.getBlockOffset(label),
                betas,
                frameOffset,
                BATCH_SIZE,
                layout.statesPerLabel());
        for (int row = 0; row < BATCH_SIZE; row++) {
            int rowOffset = frameOffset + row * width;
            if (initialBetas[row] != 0) {
                Arrays.fill(betas, rowOffset, rowOffset + width, initialBetas[row]);
            }
            if (gradientScales[row] != 0 && frame < lengths[row]) {
                ForwardBackwardKernel.accumulateMarginalsAndScaleBeta(
                        alphas,
                        (slot + 1) * slotSize + row * width,
                        betas,
                        rowOffset,
                        emissions,
                        marginals,
                        getEmissionOffset(label, frame, row),
                        scaleFactors[slot * BATCH_SIZE + row],
                        width);
            }
        }
    }

    private int getEmissionOffset(int label, int frame, int row) {
        return frame * emissionFrameStride + row * emissionWidth + layout.getFirstStateIndex(label);
    }

    private int getFirstSlot(int label) {
        return cachesAllLabels ? label * (maxLength + 2) : 0;
    }

    private static double[][] applySoftmax(double[][] scores) {
        return Arrays.stream(scores).map(Softmax::computeProbabilities).toArray(double[][]::new);
    }

    /** Returns {@code buffer} if it is large enough, and otherwise a new array. The contents are not copied. */
    private static float[] ensureCapacity(float[] buffer, int size) {
        return buffer.length >= size ? buffer : new float[size];
    }
}

package dev.polyview.engine.recognition;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.PersonPresence;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.descriptor.SequenceDescriptors.ViewDescriptors;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.engine.ensemble.EnsemblePrediction;
import dev.polyview.engine.ensemble.ViewEnsemblePredictor;
import dev.polyview.engine.fusion.ViewProjection;
import dev.polyview.engine.hcrf.HcrfClassifier;
import dev.polyview.engine.range.RangeMismatch;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/** The entry point for inference with a {@link Model}. It is thread-safe. */
public final class Recognizer {

    private final Model model;
    private final InputSchema schema;
    private final HcrfClassifier hcrfClassifier;
    private final @Nullable ViewEnsemblePredictor ensemblePredictor;

    public Recognizer(Model model) {
        this.model = model;
        schema = model.projection().schema();
        hcrfClassifier = new HcrfClassifier(model.hcrf());
        ensemblePredictor = model.viewEnsemble() == null ? null : new ViewEnsemblePredictor(model.viewEnsemble());
    }

    /** Accepts any non-empty subset of the model's views. */
    public void requireKnownViews(Collection<String> views) {
        if (views.isEmpty() || !schema.viewNames().containsAll(views)) {
            throw new BadInputException(
                    "expected a file for one or more of the views %s, but got %s",
                    schema.viewNames(), views.isEmpty() ? "none" : new TreeSet<>(views));
        }
    }

    public Model model() {
        return model;
    }

    /** Classifies one sequence, given a clip for one or more of the model's views. */
    public Prediction predict(Map<String, Clip> clips, TaskContext context) {
        return classifyAndCount(encode(clips, context), clips);
    }

    /** A prediction, and the most probable hidden state of each fused frame given its label. */
    public record PredictionWithStates(Prediction prediction, List<Integer> states) {}

    public PredictionWithStates predictWithStates(Map<String, Clip> clips, TaskContext context) {
        EncodedSequence sequence = encode(clips, context);
        Prediction prediction = classifyAndCount(sequence, clips);
        int[] states = hcrfClassifier.decodeStatePath(
                sequence.fusedFrames, model.labels().indexOf(prediction.label()));
        return new PredictionWithStates(
                prediction, Arrays.stream(states).boxed().toList());
    }

    /** {@code labelScores} is near 1 for a label if the whole window is that action. */
    @SuppressWarnings("ArrayRecordComponent")
    public record WindowScores(double[] labelScores, boolean isNovel) {}

    /** Scores windows of a long recording, which are never too short. */
    public List<WindowScores> scoreWindows(List<Map<String, Clip>> windows, TaskContext context) {
        List<SequenceDescriptors> descriptors =
                context.map(windows, clips -> screenViews(computeDescriptors(clips), /* minFrameCount= */ 0).included);
        WindowScores excluded = new WindowScores(new double[model.labels().size()], /* isNovel= */ false);
        if (ensemblePredictor == null) {
            List<double[]> probabilities =
                    hcrfClassifier.predictProbabilities(model.projection().fuse(descriptors, context));
            return IntStream.range(0, windows.size())
                    .mapToObj(window ->
                            descriptors.get(window).descriptorsByView().isEmpty()
                                    ? excluded
                                    : new WindowScores(probabilities.get(window), /* isNovel= */ false))
                    .toList();
        }
        return ensemblePredictor.predict(descriptors, context).stream()
                .map(prediction -> prediction == null
                        ? excluded
                        : new WindowScores(prediction.getLabelScores(), prediction.isNovel()))
                .toList();
    }

    /** The part of inference that precedes the HCRF, and is therefore shared by all restarts of a fold. */
    public record EncodedSequence(
            SequenceDescriptors descriptors,
            @Nullable EnsemblePrediction ensemblePrediction,
            FMatrixRMaj fusedFrames,
            Screening screening) {}

    /**
     * The result of the checks that precede classification.
     *
     * @param included the views that neither show nobody nor are out of range
     */
    record Screening(
            SequenceDescriptors included, boolean isTooShort, Map<Integer, List<RangeMismatch>> mismatchesByView) {
        boolean excludesAllViews() {
            return included.descriptorsByView().isEmpty();
        }
    }

    /** Runs the view ensemble and the fusion. Views that the ensemble excludes are omitted from the fused frames. */
    public List<EncodedSequence> encode(List<SequenceDescriptors> inputs, TaskContext context) {
        int minFrameCount = model.inputLimits().minFrameCount();
        List<Screening> screenings = context.map(inputs, input -> screenViews(input, minFrameCount));
        // A sequence whose views are all excluded keeps them, so that it still has a most probable label.
        List<SequenceDescriptors> sequences = IntStream.range(0, inputs.size())
                .mapToObj(i -> screenings.get(i).excludesAllViews() ? inputs.get(i) : screenings.get(i).included)
                .toList();
        List<@Nullable EnsemblePrediction> ensemblePredictions = ensemblePredictor == null
                ? Collections.<@Nullable EnsemblePrediction>nCopies(sequences.size(), null)
                : ensemblePredictor.predict(sequences, context);
        List<FMatrixRMaj> fusedFrames = model.projection()
                .fuse(
                        context.map(sequences.size(), i -> {
                            EnsemblePrediction ensemblePrediction = ensemblePredictions.get(i);
                            return ensemblePrediction == null
                                    ? sequences.get(i)
                                    : sequences.get(i).selectViews(ensemblePrediction.getIncludedViews());
                        }),
                        context);
        return IntStream.range(0, sequences.size())
                .mapToObj(i -> new EncodedSequence(
                        sequences.get(i), ensemblePredictions.get(i), fusedFrames.get(i), screenings.get(i)))
                .toList();
    }

    public List<Prediction> classify(List<EncodedSequence> sequences) {
        List<double[]> probabilities = hcrfClassifier.predictProbabilities(
                sequences.stream().map(EncodedSequence::fusedFrames).toList());
        return IntStream.range(0, sequences.size())
                .mapToObj(i -> createPrediction(sequences.get(i), probabilities.get(i)))
                .toList();
    }

    /** Counts the repetitions of the most probable label in the views that are not excluded. */
    private Prediction classifyAndCount(EncodedSequence sequence, Map<String, Clip> clips) {
        Prediction prediction = classify(List.of(sequence)).getFirst();
        Map<String, Clip> includedClips = new HashMap<>(clips);
        includedClips.keySet().removeIf(view -> prediction.viewWeights().getOrDefault(view, 0.0) == 0);
        if (includedClips.isEmpty()) {
            return prediction;
        }
        List<Double> seconds = model.repetitionModel()
                .findRepetitions(schema, model.labels().indexOf(prediction.label()), includedClips);
        return prediction.withRepetitions(seconds);
    }

    private Prediction createPrediction(EncodedSequence sequence, double[] hcrfProbabilities) {
        EnsemblePrediction ensemblePrediction = sequence.ensemblePrediction;
        double[] probabilities = ensemblePrediction == null
                ? hcrfProbabilities
                : ensemblePrediction.combineProbabilities(hcrfProbabilities, model.hcrfWeight());
        SequencedMap<String, Double> sortedProbabilities = new LinkedHashMap<>();
        IntStream.range(0, probabilities.length)
                .boxed()
                .sorted(Comparator.comparingDouble(label -> -probabilities[label]))
                .forEach(label -> sortedProbabilities.put(model.labels().get(label), probabilities[label]));
        Screening screening = sequence.screening;
        Map<Integer, Double> weightsByIndex = screening.excludesAllViews()
                ? Map.of()
                : ensemblePrediction == null
                        ? weightViewsByFrameCount(sequence.descriptors)
                        : ensemblePrediction.viewWeights();
        SequencedMap<String, Double> weights = new LinkedHashMap<>();
        schema.viewNames().forEach(view -> weights.put(view, weightsByIndex.getOrDefault(weights.size(), 0.0)));
        boolean hasMotion = sequence.descriptors.descriptorsByView().entrySet().stream()
                .anyMatch(track -> weightsByIndex.getOrDefault(track.getKey(), 0.0) > 0
                        && !track.getValue().features().isConstant());
        Map.Entry<String, Double> best = sortedProbabilities.firstEntry();
        UnknownReason unknownReason = null;
        if (screening.excludesAllViews()) {
            unknownReason = screening.mismatchesByView.isEmpty() ? UnknownReason.NO_PERSON : UnknownReason.OUT_OF_RANGE;
        } else if (!hasMotion) {
            unknownReason = UnknownReason.NO_MOTION;
        } else if (screening.isTooShort) {
            unknownReason = UnknownReason.TOO_SHORT;
        } else if (ensemblePrediction != null && ensemblePrediction.isNovel()) {
            unknownReason = UnknownReason.NOVEL;
        } else if (best.getValue() <= model.unknownThreshold()) {
            unknownReason = UnknownReason.LOW_CONFIDENCE;
        }
        return new Prediction(
                best.getKey(),
                unknownReason,
                ensemblePrediction == null ? null : ensemblePrediction.computeFamiliarity(),
                sortedProbabilities,
                weights,
                screening.mismatchesByView.entrySet().stream()
                        .collect(Collectors.toMap(
                                view -> schema.views().get(view.getKey()).name(),
                                view -> RangeMismatch.formatWarning(view.getValue()))),
                /* repetitionSeconds= */ null);
    }

    private Map<Integer, Double> weightViewsByFrameCount(SequenceDescriptors sequence) {
        Map<Integer, Double> weights = new HashMap<>();
        for (ViewProjection viewProjection : model.projection().fusion().viewProjections()) {
            ViewDescriptors track = sequence.descriptorsByView().get(viewProjection.viewIndex());
            if (track != null) {
                weights.put(
                        viewProjection.viewIndex(), (double) track.features().frameCount());
            }
        }
        double total =
                weights.values().stream().mapToDouble(Double::doubleValue).sum();
        weights.replaceAll((_, frameCount) -> frameCount / total);
        return weights;
    }

    private EncodedSequence encode(Map<String, Clip> clips, TaskContext context) {
        return encode(List.of(computeDescriptors(clips)), context).getFirst();
    }

    private SequenceDescriptors computeDescriptors(Map<String, Clip> clips) {
        return model.projection().motionContexts().appendTo(new SequenceResampler(schema, clips).computeDescriptors());
    }

    private boolean isEmptyView(String view, PersonPresence person) {
        return person == PersonPresence.NOT_FOUND && model.personViews().contains(view);
    }

    /** The range of a sequence that is too short is not checked, because a fragment has other statistics. */
    private Screening screenViews(SequenceDescriptors sequence, int minFrameCount) {
        boolean isTooShort = sequence.frameCount() < minFrameCount;
        Map<Integer, List<RangeMismatch>> mismatchesByView =
                isTooShort ? Map.of() : model.inputLimits().findMismatches(sequence, schema);
        Set<Integer> includedViews =
                new HashSet<>(excludeEmptyViews(sequence).descriptorsByView().keySet());
        includedViews.removeAll(mismatchesByView.keySet());
        return new Screening(sequence.selectViews(includedViews), isTooShort, mismatchesByView);
    }

    /** Removes the views that show nobody, although their training clips did. */
    private SequenceDescriptors excludeEmptyViews(SequenceDescriptors sequence) {
        if (model.personViews().isEmpty()) {
            return sequence;
        }
        return sequence.selectViews(sequence.descriptorsByView().entrySet().stream()
                .filter(view -> !isEmptyView(
                        schema.views().get(view.getKey()).name(),
                        view.getValue().person()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet()));
    }
}

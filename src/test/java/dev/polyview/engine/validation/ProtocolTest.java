package dev.polyview.engine.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.engine.recognition.Sequence;
import dev.polyview.engine.recognition.TrainingSet;
import dev.polyview.testsupport.SyntheticSensorData;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProtocolTest {
    /** Actors 1 and 2 have sequences with both values of the tag "day"; the other actors have only "second". */
    private final TrainingSet dataset = new TrainingSet(SyntheticSensorData.of(5, 2).stream()
            .map(gesture -> new Sequence(
                    gesture.name(),
                    gesture.actorName(),
                    gesture.label(),
                    Map.of("day", gesture.actor() <= 2 && gesture.repetition() == 1 ? "first" : "second"),
                    Map.of(),
                    Set.of(),
                    gesture.name()))
            .toList());

    static List<Protocol> createExhaustiveProtocols() {
        return List.of(
                Protocol.LEAVE_ONE_ACTOR_OUT,
                new Protocol(2, null, null, false),
                new Protocol(null, null, "day", false));
    }

    @ParameterizedTest
    @MethodSource("createExhaustiveProtocols")
    void testsEverySequenceOnceWithItsActorExcludedFromTraining(Protocol protocol) {
        List<TrainTestSplit> splits = protocol.split(dataset, 3);

        assertThat(splits.stream().flatMap(split -> split.testSequences().stream()))
                .containsExactlyInAnyOrderElementsOf(dataset.sequences());
        assertThat(splits)
                .allSatisfy(split -> assertThat(split.testSequences())
                        .extracting(Sequence::actor)
                        .doesNotContainAnyElementsOf(split.trainingSet().actors()));
    }

    @Test
    void distributesActorsEvenlyAcrossFolds() {
        assertThat(new Protocol(2, null, null, false).split(dataset, 0))
                .extracting(split -> split.trainingSet().actors().size())
                .containsExactly(2, 3);
    }

    @Test
    void holdsOutAllTestActorsInSingleFold() {
        assertThat(new Protocol(null, List.of("actor-4", "actor-2"), null, false).split(dataset, 0))
                .singleElement()
                .satisfies(split ->
                        assertThat(split.trainingSet().actors()).containsExactly("actor-1", "actor-3", "actor-5"));
    }

    @Test
    void shareActorsAllowsActorOverlapButExcludesHeldOutTagValue() {
        List<TrainTestSplit> splits = new Protocol(null, null, "day", true).split(dataset, 0);

        assertThat(splits).extracting(TrainTestSplit::name).containsExactly("day = first", "day = second");
        assertThat(splits.getFirst().trainingSet().actors()).contains("actor-1");
        assertThat(splits.getFirst().trainingSet().sequences())
                .allMatch(sequence -> sequence.tags().containsValue("second"));
    }
}

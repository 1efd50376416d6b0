package dev.polyview.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.engine.recognition.UnknownReason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class ClassifyCommandTest {
    private static final String UNKNOWN_LINE = "Unknown; the most probable label is wave";

    private final ObjectNode prediction =
            JsonMapper.shared().createObjectNode().put("label", "wave").put("unknown", true);

    @ParameterizedTest
    @EnumSource
    void describesEachUnknownReasonInASentence(UnknownReason reason) {
        assertThat(ClassifyCommand.formatLabel(prediction.put("unknownReason", reason.toString())))
                .matches(UNKNOWN_LINE + "\\R[A-Z][a-z ]+\\.");
    }

    @Test
    void warningsNameTheirView() {
        ObjectNode response = JsonMapper.shared().createObjectNode();
        response.withObject("/views/ankle").putNull("warning");
        response.withObject("/views/wrist").put("warning", "Check the unit.");

        assertThat(ClassifyCommand.formatViewWarnings(response)).containsExactly("View 'wrist': Check the unit.");
    }

    @Test
    void printsRepetitionsOnlyForAnActionThatRepeats() {
        assertThat(ClassifyCommand.formatRepetitions(prediction)).isEmpty();
        assertThat(ClassifyCommand.formatRepetitions(prediction.putNull("repetitions")))
                .isEmpty();
        assertThat(ClassifyCommand.formatRepetitions(prediction.put("repetitions", 0)))
                .contains("Repetitions: 0");
        prediction.put("repetitions", 2).putArray("repetitionSeconds").add(1.23).add(2.5);
        assertThat(ClassifyCommand.formatRepetitions(prediction)).contains("Repetitions: 2, ending at 1.2, 2.5 s");
    }

    @Test
    void printsUnrecognizedReasonVerbatim() {
        assertThat(ClassifyCommand.formatLabel(prediction.put("unknownReason", "too-dark"))
                        .lines())
                .containsExactly(UNKNOWN_LINE, "too-dark");
    }

    @Test
    void printsOneLineWithoutAReason() {
        assertThat(ClassifyCommand.formatLabel(prediction)).isEqualTo(UNKNOWN_LINE);
        assertThat(ClassifyCommand.formatLabel(prediction.put("unknown", false).putNull("unknownReason")))
                .isEqualTo("wave");
    }
}

package dev.polyview.engine.hcrf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.polyview.engine.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Calls the canonical constructor, as Jackson does, to check the builder independently. */
class HcrfSettingsTest {
    @Test
    void builderStartsFromOptimizerDefaults() {
        assertThat(HcrfSettings.builder(OptimizerType.ADAM).build())
                .isEqualTo(new HcrfSettings(OptimizerType.ADAM, null, 3, null, 20, 300, 20, 0.005, 1, 0.05, 5));
        assertThat(HcrfSettings.builder(OptimizerType.SGD).build())
                .isEqualTo(new HcrfSettings(OptimizerType.SGD, 22, null, null, 40, 0, 20, 0.01, 0.95, 5, 0));
        assertThat(HcrfSettings.builder(OptimizerType.LBFGS).build())
                .isEqualTo(new HcrfSettings(OptimizerType.LBFGS, 22, null, null, 400, 0, 20, 0.01, 1, 1, 0));
    }

    @ParameterizedTest
    @CsvSource({"9, ,", ", 9,", ", , 9"})
    void toBuilderCopiesEveryComponent(Integer stateCount, Integer statesPerLabel, Integer privateStateCount) {
        HcrfSettings settings = new HcrfSettings(
                OptimizerType.SGD, stateCount, statesPerLabel, privateStateCount, 2, 3, 4, 0.5, 0.6, 0.7, 0.8);

        assertThat(settings.toBuilder().build()).isEqualTo(settings);
    }

    @ParameterizedTest
    @EnumSource
    void settingOneStateCountClearsTheOtherTwo(OptimizerType optimizerType) {
        HcrfSettings.Builder builder = HcrfSettings.builder(optimizerType);

        assertStateCounts(builder.privateStateCount(4).build(), null, null, 4);
        assertStateCounts(builder.statesPerLabel(2).build(), null, 2, null);
        assertStateCounts(builder.stateCount(9).build(), 9, null, null);
    }

    @ParameterizedTest
    @CsvSource({", ,", "9, 2,", "9, , 4", ", 2, 4", "9, 2, 4"})
    void constructorRequiresExactlyOneStateCount(
            Integer stateCount, Integer statesPerLabel, Integer privateStateCount) {
        assertThatThrownBy(() -> new HcrfSettings(
                        OptimizerType.SGD, stateCount, statesPerLabel, privateStateCount, 40, 0, 20, 0.01, 0.95, 5, 0))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("exactly one of states, statesPerLabel and privateStates");
    }

    private static void assertStateCounts(HcrfSettings settings, Integer... expectedCounts) {
        assertThat(settings)
                .extracting(HcrfSettings::stateCount, HcrfSettings::statesPerLabel, HcrfSettings::privateStateCount)
                .containsExactly((Object[]) expectedCounts);
    }
}

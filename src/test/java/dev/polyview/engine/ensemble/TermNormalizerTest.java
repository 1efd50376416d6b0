package dev.polyview.engine.ensemble;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.ejml.data.FMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An imported file must not be able to cause a term length of 0, with which normalisation would not terminate. */
class TermNormalizerTest {
    @ParameterizedTest
    @ValueSource(ints = {-7, 0, 4, 7})
    void termCountMustBeAPositiveDivisorOfTheFeatureCount(int termCount) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new TermNormalizer(termCount, new FMatrixRMaj(1, 6)))
                .withMessageContaining("termCount");
    }

    @Test
    void featureCountMustMatchTheMean() {
        TermNormalizer normalizer = new TermNormalizer(2, new FMatrixRMaj(1, 12));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> normalizer.normalize(new FMatrixRMaj(1, 6)))
                .withMessageContaining("12");
    }
}

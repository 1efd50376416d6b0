package dev.polyview.engine.fusion;

import static dev.polyview.testsupport.MatrixFixtures.assertClose;
import static dev.polyview.testsupport.MatrixFixtures.toSimpleMatrix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.recognition.ModelFile;
import dev.polyview.testsupport.MatrixFixtures;
import java.util.Arrays;
import java.util.Random;
import org.ejml.simple.SimpleEVD;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FusionTest {
    private final Random random = new Random(1);

    @Test
    void ccaFindsPlantedCorrelations() {
        double[] planted = {0.9, 0.6, 0.3, 0};
        SimpleMatrix first = createNoise(20_000, 4);
        SimpleMatrix second = first.mult(SimpleMatrix.diag(planted))
                .plus(createNoise(20_000, 4)
                        .mult(SimpleMatrix.diag(Arrays.stream(planted)
                                .map(rho -> Math.sqrt(1 - rho * rho))
                                .toArray())));

        FusionFixture cca = FusionFixture.of(
                new FusionSettings(FusionMethod.CCA, 4, 1e-5, null, 0, Bandwidth.DEFAULT),
                first.mult(createNoise(4, 4)).plus(7),
                second.mult(createNoise(4, 6)));

        assertClose(cca.eigenvalues(), new SimpleMatrix(planted).transpose().plus(1), 0.02);
    }

    @Test
    void threeViewCcaMatchesDirectSolution() {
        SimpleMatrix[] views = createCorrelatedViews(500, 3, 5, 4);
        SimpleMatrix stacked = FusionFixture.standardize(views[0].concatColumns(views[1], views[2]));
        SimpleMatrix covariance = FusionFixture.computeCovariance(stacked);
        SimpleMatrix diagonal = SimpleMatrix.identity(12).scale(0.1);
        for (int[] block : new int[][] {{0, 3}, {3, 8}, {8, 12}}) {
            diagonal.insertIntoThis(
                    block[0],
                    block[0],
                    covariance.plus(diagonal).extractMatrix(block[0], block[1], block[0], block[1]));
        }

        FusionFixture cca = FusionFixture.of(createSettings(FusionMethod.CCA, 6), views);

        assertClose(cca.eigenvalues(), FusionFixture.computeDescendingEigenvalues(diagonal.solve(covariance), 6), 1e-4);
        SimpleMatrix directions = cca.fusion().viewProjections().stream()
                .map(viewProjection -> toSimpleMatrix(viewProjection.directions()))
                .reduce(SimpleMatrix::concatRows)
                .orElseThrow();
        assertClose(
                covariance.mult(directions),
                diagonal.mult(directions).mult(cca.eigenvalues().diag()),
                1e-4);
        assertClose(cca.project(views), stacked.mult(directions), 1e-4);
        assertClose(FusionFixture.computeCovariance(cca.project(views)), SimpleMatrix.identity(6), 1e-4);
    }

    @Test
    void oneViewGetsHalfWhitenedPrincipalComponents() {
        SimpleMatrix view = createCorrelatedViews(400, 6)[0];
        SimpleMatrix variances = FusionFixture.computeDescendingEigenvalues(
                FusionFixture.computeCovariance(FusionFixture.standardize(view)), 4);

        FusionFixture pca = FusionFixture.of(createSettings(FusionMethod.CCA, 4), view);

        assertClose(pca.eigenvalues(), variances, 1e-4);
        SimpleMatrix standardDeviations = variances.elementPower(0.5);
        assertClose(
                FusionFixture.computeCovariance(pca.project(view)),
                standardDeviations.scale(4 / standardDeviations.elementSum()).diag(),
                1e-4);
    }

    @Test
    void kernelCcaFindsNonlinearDependence() {
        SimpleMatrix first = createNoise(1500, 1);
        SimpleMatrix squared = first.elementPower(2).plus(0.05, createNoise(1500, 1));

        assertThat(FusionFixture.of(createSettings(FusionMethod.CCA, 1), first, squared)
                        .eigenvalues()
                        .get(0))
                .isLessThan(1.1);
        assertThat(FusionFixture.of(createSettings(FusionMethod.KCCA, 1), first, squared)
                        .eigenvalues()
                        .get(0))
                .isGreaterThan(1.8);
    }

    @Test
    void kernelCcaAtFullRankIsBachAndJordansDirectSolution() {
        int frames = 40;
        double kappa = 0.02;
        SimpleMatrix[] views = createCorrelatedViews(frames, 3, 4, 2);
        SimpleMatrix grams = Arrays.stream(views)
                .map(view -> computeCenteredGram(FusionFixture.standardize(view), 2))
                .reduce(SimpleMatrix::concatColumns)
                .orElseThrow();
        SimpleMatrix left = grams.transpose().mult(grams);
        SimpleMatrix right = new SimpleMatrix(3 * frames, 3 * frames);
        for (int offset = 0; offset < 3 * frames; offset += frames) {
            SimpleMatrix regularised =
                    grams.cols(offset, offset + frames).plus(frames * kappa / 2, SimpleMatrix.identity(frames));
            left.insertIntoThis(offset, offset, regularised.mult(regularised));
            right.insertIntoThis(offset, offset, regularised.mult(regularised));
        }
        SimpleEVD<SimpleMatrix> direct = right.solve(left).eig();
        SimpleMatrix first = FusionFixture.standardize(grams.mult(direct.getEigenVector(direct.getIndexMax())));

        FusionFixture kcca = FusionFixture.of(
                new FusionSettings(FusionMethod.KCCA, 6, 0.1, kappa, frames, new Bandwidth(2, false)), views);

        assertClose(kcca.eigenvalues(), FusionFixture.computeDescendingEigenvalues(right.solve(left), 6), 1e-3);
        SimpleMatrix fused = kcca.project(views).getColumn(0);
        assertClose(fused, first.scale(Math.signum(first.dot(fused))), 1e-2);
    }

    @ParameterizedTest
    @CsvSource({"1e-6, ", "1e-6, 0.002", "1e6, ", "1e6, 0.002"})
    void extremeBandwidthGivesFiniteFramesOrAnError(double sigma, Double kappa) {
        SimpleMatrix[] views = createCorrelatedViews(300, 4, 3);
        try {
            FusionFixture kcca = FusionFixture.of(
                    new FusionSettings(FusionMethod.KCCA, 6, 0.1, kappa, 50, new Bandwidth(sigma, false)), views);
            assertThat(kcca.project(views).hasUncountable()).isFalse();
        } catch (BadInputException exception) {
            assertThat(exception).hasMessageContaining("bandwidth");
        }
    }

    @ParameterizedTest
    @EnumSource(FusionMethod.class)
    void constantColumnsAndAViewOfZerosAddNothing(FusionMethod method) {
        SimpleMatrix[] views = createCorrelatedViews(300, 4, 3);
        SimpleMatrix[] padded = {
            views[0].concatColumns(SimpleMatrix.filled(300, 2, 0.1)), views[1], new SimpleMatrix(300, 3)
        };

        assertClose(
                FusionFixture.of(createSettings(method, 3), padded).project(padded),
                FusionFixture.of(createSettings(method, 3), views).project(views),
                5e-3);
    }

    @ParameterizedTest
    @EnumSource(names = {"PCA", "CCA"})
    void identicalColumnsAddNoComponent(FusionMethod method) {
        SimpleMatrix[] views = createCorrelatedViews(300, 4, 3);
        SimpleMatrix[] doubled = {views[0].concatColumns(views[0]), views[1]};

        FusionFixture fitted = FusionFixture.of(createSettings(method, 150), doubled);

        assertThat(fitted.fusion().componentCount()).isEqualTo(7);
        assertThat(fitted.project(doubled).hasUncountable()).isFalse();
    }

    @ParameterizedTest
    @EnumSource(FusionMethod.class)
    void moreFeaturesThanFramesGiveTheComponentsThatExist(FusionMethod method) {
        SimpleMatrix[] views = {createNoise(12, 40), createNoise(12, 50)};

        FusionFixture fitted = FusionFixture.of(createSettings(method, 150), views);

        assertThat(fitted.fusion().componentCount()).isEqualTo(11);
        assertThat(fitted.project(createNoise(5, 40), createNoise(5, 50)).hasUncountable())
                .isFalse();
    }

    @ParameterizedTest
    @EnumSource(FusionMethod.class)
    void columnOrderDoesNotChangeCorrelations(FusionMethod method) {
        SimpleMatrix[] views = createCorrelatedViews(300, 5, 3);
        SimpleMatrix shuffled = views[0].cols(2, 5).concatColumns(views[0].cols(0, 2));

        assertClose(
                FusionFixture.of(createSettings(method, 5), shuffled, views[1]).eigenvalues(),
                FusionFixture.of(createSettings(method, 5), views).eigenvalues(),
                1e-3);
    }

    @ParameterizedTest
    @EnumSource(FusionMethod.class)
    void viewOrderDoesNotChangeCorrelations(FusionMethod method) {
        SimpleMatrix[] views = createCorrelatedViews(300, 5, 3);

        assertClose(
                FusionFixture.of(createSettings(method, 5), views[1], views[0]).eigenvalues(),
                FusionFixture.of(createSettings(method, 5), views).eigenvalues(),
                1e-3);
    }

    @ParameterizedTest
    @EnumSource(FusionMethod.class)
    void fitIsDeterministic(FusionMethod method) {
        SimpleMatrix[] views = createCorrelatedViews(300, 5, 3);

        assertThat(ModelFile.write(
                        FusionFixture.of(createSettings(method, 5), views).fusion()))
                .isEqualTo(ModelFile.write(
                        FusionFixture.of(createSettings(method, 5), views).fusion()));
    }

    @Test
    void repeatedFramesAmongTheLandmarksGiveNoNan() {
        SimpleMatrix[] views = Arrays.stream(createCorrelatedViews(3, 4, 3))
                .map(three -> SimpleMatrix.ones(100, 1).kron(three))
                .toArray(SimpleMatrix[]::new);

        FusionFixture kcca = FusionFixture.of(createSettings(FusionMethod.KCCA, 150), views);

        assertThat(kcca.fusion().componentCount()).isEqualTo(2);
        assertThat(kcca.project(createCorrelatedViews(9, 4, 3)).hasUncountable())
                .isFalse();
    }

    @Test
    void projectionIsIndependentOfTheBatch() {
        FusionFixture kcca = FusionFixture.of(createSettings(FusionMethod.KCCA, 5), createCorrelatedViews(300, 4, 3));
        SimpleMatrix first = createNoise(20, 4).plus(1);
        SimpleMatrix second = createNoise(20, 3);

        assertClose(
                kcca.project(first.getRow(7), second.getRow(7)),
                kcca.project(first, second).getRow(7),
                1e-4);
    }

    @ParameterizedTest
    @EnumSource(FusionMethod.class)
    void resultIsInvariantToColumnScaleAndOffset(FusionMethod method) {
        SimpleMatrix[] views = createCorrelatedViews(300, 3, 3);
        SimpleMatrix[] skewed = {views[0].mult(SimpleMatrix.diag(1e6, 1e-6, 1)), views[1].plus(1e7)};

        assertClose(
                FusionFixture.of(createSettings(method, 3), skewed).project(skewed),
                FusionFixture.of(createSettings(method, 3), views).project(views),
                5e-3);
    }

    @Test
    void rejectsConstantViews() {
        assertThatThrownBy(() -> FusionFixture.of(
                        createSettings(FusionMethod.CCA, 3), new SimpleMatrix(20, 2), SimpleMatrix.ones(20, 2)))
                .hasMessageContaining("are constant");
    }

    private static FusionSettings createSettings(FusionMethod method, int components) {
        return new FusionSettings(method, components, 0.1, null, 50, Bandwidth.DEFAULT);
    }

    /** Returns views that mix two shared sources with independent noise. */
    private SimpleMatrix[] createCorrelatedViews(int frames, int... widths) {
        SimpleMatrix sources = createNoise(frames, 2);
        return Arrays.stream(widths)
                .mapToObj(width -> sources.mult(createNoise(2, width)).plus(createNoise(frames, width)))
                .toArray(SimpleMatrix[]::new);
    }

    private static SimpleMatrix computeCenteredGram(SimpleMatrix x, double sigma) {
        SimpleMatrix gram = new SimpleMatrix(x.getNumRows(), x.getNumRows())
                .elementOp((int i, int j, double _) ->
                        Math.exp(-Math.pow(x.getRow(i).minus(x.getRow(j)).normF() / sigma, 2)));
        return FusionFixture.center(FusionFixture.center(gram).transpose());
    }

    private SimpleMatrix createNoise(int rows, int columns) {
        return toSimpleMatrix(MatrixFixtures.sampleGaussian(rows, columns, 1, random));
    }
}

package dev.polyview.engine.io.table;

import static dev.polyview.testsupport.TableFixtures.assertRejected;
import static dev.polyview.testsupport.TableFixtures.readJson;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.NpyFiles;
import dev.polyview.testsupport.TableFiles;
import dev.polyview.testsupport.TableFixtures;
import dev.polyview.testsupport.ZipFixtures;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TableReaderTest {
    @Test
    void recognizesTableFilesByExtension() {
        assertThat(List.of("a.npy", "a.CSV", "a.b.tsv", "a.Txt", "a.tab", "a.dat"))
                .allMatch(TableReader::isSupported);
        assertThat(List.of("a.mp4", "a.csv.zip", "csv")).noneMatch(TableReader::isSupported);
    }

    @Test
    void classifiesJsonColumnsByDeclaredNames() {
        Table table = readJson("{'columns': ['time', ' x ', 'label'], 'frames': [[0.5, 1, 9], [0.75, Infinity, 9]]}");
        assertThat(table.columnNames()).containsExactly("x");
        assertThat(table.values().data).containsExactly(1, Double.NaN);
        assertThat(TableFixtures.getTimestamps(table)).containsExactly(0.5, 0.75);
    }

    @Test
    void readsTimestampsFromRowVectorInNpz() {
        byte[] npzBytes = ZipFixtures.of(Map.of(
                "values.npy", NpyFiles.encode(TableFiles.VALUES),
                "time.npy", NpyFiles.encode(new double[][] {TableFiles.TIMESTAMP_SECONDS})));
        Table table = TableFixtures.readTable("a.npz", npzBytes);
        assertThat(table.values().get2DData()).isDeepEqualTo(TableFiles.VALUES);
        assertThat(TableFixtures.getTimestamps(table)).containsExactly(TableFiles.TIMESTAMP_SECONDS);
    }

    @Test
    void rejectsEmptyInconsistentAndOversizedTables() {
        assertRejected(() -> readJson("{'frames': []}"), "empty");
        assertRejected(() -> readJson("{'columns': ['x'], 'frames': [[0, 0]]}"), "each frame has 2 values");
        assertRejected(() -> TableFixtures.readNpy(NpyFiles.encode(new double[][] {{1}, {-1e16}})), "row 2, column 1");
        assertRejected(() -> TableLimits.requireWithinLimits(5001, 4000), "maximum of 20,000,000 cells");
    }
}

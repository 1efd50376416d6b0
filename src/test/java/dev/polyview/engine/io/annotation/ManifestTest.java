package dev.polyview.engine.io.annotation;

import static dev.polyview.testsupport.TableFixtures.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.polyview.engine.BadInputException;
import dev.polyview.testsupport.TableFixtures;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestTest {
    private static final String HEADER = "sequence,actor,label,view,file\n";

    @Test
    void readsAllColumnsOfSpreadsheetExport() {
        List<Manifest.Row> rows = readRows("""
                \uFEFFsep=;
                Study 4;;;;;;;;;;
                 File ;VIEW;Label;Actor;Sequence;Mask;Start;End;Offset;Rate;Visit;
                a\\1.mp4;cam0; wave ;alba;s1;m\\1.mp4;0,5;2;-1;29,97;first;

                1.csv;imu;"wave; both";alba;#2;;;;;;;
                ;;;;;;;;;;;
                """);
        assertThat(rows)
                .containsExactly(
                        new Manifest.Row(
                                4,
                                "s1",
                                "alba",
                                "wave",
                                "cam0",
                                "a/1.mp4",
                                "m/1.mp4",
                                null,
                                null,
                                0.5,
                                2.0,
                                -1.0,
                                29.97,
                                Map.of("visit", "first")),
                        new Manifest.Row(
                                6,
                                "#2",
                                "alba",
                                "wave; both",
                                "imu",
                                "1.csv",
                                null,
                                null,
                                null,
                                null,
                                null,
                                null,
                                null,
                                Map.of()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "01", "1.0", "true", "NA", "null", "über kopf", "a;b|c"})
    void preservesLabelTextVerbatim(String label) {
        assertThat(readRows(HEADER + "# a note\ns,a," + label + ",v,f\n"))
                .extracting(Manifest.Row::label)
                .containsExactly(label);
    }

    @Test
    void reportsAllValidationErrorsInOneException() {
        String text = """
                sequence,label,view,file,start,end,rate
                s1,,v,f,soon,,
                s2,wave,v,f,2,2,0
                s3,wave,v,f,,"1,250",
                s4,wave,v,f,,,,extra
                """;
        assertThatExceptionOfType(BadInputException.class)
                .isThrownBy(() -> readRows(text))
                .satisfies(exception -> assertThat(exception.causes())
                        .zipSatisfy(
                                List.of(
                                        "line 1: column 'actor' is missing",
                                        "line 2: label is empty",
                                        "line 2: start 'soon' is not a number",
                                        "line 3: end 2 must be greater than start 2",
                                        "line 3: rate 0 must be greater than 0",
                                        "line 5: 8 cells, but the header has 7",
                                        "line 4, end: '1,250' is ambiguous"),
                                (cause, expectedPrefix) -> assertThat(cause).startsWith(expectedPrefix)));
    }

    @Test
    void rejectsEmptyOrOversizedManifestAndDuplicateColumns() {
        assertRejected(() -> readRows(""), "empty");
        assertRejected(() -> readRows(HEADER), "no rows");
        assertRejected(() -> readRows("Label," + HEADER), "duplicate column name 'label'");
        assertRejected(() -> readRows(HEADER + "s,a,l,v,f\n".repeat(200_001)), "exceeds the maximum of 200,000 rows");
    }

    private static List<Manifest.Row> readRows(String text) {
        return TableFixtures.withTempFile(text.getBytes(StandardCharsets.UTF_8), Manifest::read)
                .rows();
    }
}

package dev.polyview;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.polyview.engine.ParallelExecutor;
import dev.polyview.service.errors.ApiProblemException;
import dev.polyview.service.security.Caller;
import dev.polyview.service.web.IdempotencyService;
import jakarta.persistence.Entity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.bind.annotation.RestController;

class ArchitectureTest {
    private static final Path SOURCE_ROOT = Path.of("src/main/java");
    private static final int MAX_FILES_PER_PACKAGE = 30;

    /** The engine's packages. Each may depend only on those before it. */
    private static final List<String> ENGINE_STAGES = List.of(
            "math",
            "io",
            "pose",
            "tracking",
            "flow",
            "geometry",
            "descriptor",
            "duplicates",
            "range",
            "fusion",
            "hcrf",
            "signal",
            "ensemble",
            "repetition",
            "instant",
            "recognition",
            "continuous",
            "validation");

    /** {@link ImportOption.DoNotIncludeTests} does not match the output directory of {@code -Dquick}. */
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("dev.polyview");

    private static final DescribedPredicate<JavaClass> CONTROLLERS =
            annotatedWith(RestController.class).forSubtype();
    private static final DescribedPredicate<JavaClass> PERSISTENCE_CLASSES = nameMatching(
                    "dev\\.polyview\\.service\\..*(Repository|Store|Queue)(\\$.*)?")
            .forSubtype();
    private static final DescribedPredicate<JavaClass> KERNELS =
            nameMatching("dev\\.polyview\\..*Kernel(\\$.*)?").forSubtype();

    @Test
    void engineDependsOnNoFrameworkOrNetworkCode() {
        forbidDependency(
                inPackages("engine"),
                inPackages("service", "cli", "client", "demo")
                        .or(resideInAnyPackage(
                                "org.springframework..", "io.swagger..", "jakarta..", "java.sql..", "java.net..")));
    }

    @Test
    void engineStagesDependOnlyOnEarlierStages() {
        String[] packages =
                ENGINE_STAGES.stream().map(stage -> "engine." + stage).toArray(String[]::new);
        for (int index = 1; index < packages.length; index++) {
            forbidDependency(inPackages(Arrays.copyOf(packages, index)), inPackages(packages[index]));
        }
    }

    @Test
    void onlyTheEngineUsesItsInternals() {
        forbidDependency(
                not(inPackages("engine")),
                inPackages("engine.io.array", "engine.io.text", "engine.ensemble")
                        .or(KERNELS));
    }

    @Test
    void onlyKernelsUseTheVectorApi() {
        forbidDependency(not(KERNELS), resideInAnyPackage("jdk.incubator.vector"));
    }

    @Test
    void onlyTheCommandLineUsesPicocli() {
        forbidDependency(not(inPackages("cli").or(equivalentTo(Polyview.class))), resideInAnyPackage("picocli.."));
    }

    @Test
    void clientAndDemoAreIndependentOfTheService() {
        forbidDependency(inPackages("client", "demo"), inPackages("service", "cli"));
        forbidDependency(inPackages("service"), inPackages("cli", "client", "demo"));
    }

    @Test
    void controllersUseNoPersistenceOrTransactions() {
        forbidDependency(
                CONTROLLERS,
                PERSISTENCE_CLASSES
                        .or(annotatedWith(Entity.class))
                        .or(equivalentTo(IdempotencyService.class))
                        .or(resideInAnyPackage("org.springframework.transaction..")));
    }

    @Test
    void onlyPersistenceClassesRunSql() {
        forbidDependency(
                not(PERSISTENCE_CLASSES.or(inPackages("service.database"))),
                resideInAnyPackage("org.springframework.jdbc.core..", "org.springframework.data.jpa.."));
    }

    @Test
    void onlyTheWebLayerUsesServletsAndHttpStatuses() {
        DescribedPredicate<JavaClass> webLayer = CONTROLLERS.or(
                inPackages("service.web", "service.security", "service.errors").and(not(PERSISTENCE_CLASSES)));
        forbidDependency(
                inPackages("service").and(not(webLayer)),
                resideInAnyPackage("jakarta.servlet..")
                        .or(assignableTo(ApiProblemException.class))
                        .or(assignableTo(HttpStatusCode.class)));
    }

    @Test
    void servicesReceiveTheCallerAsAParameter() {
        noClasses()
                .that(not(CONTROLLERS.or(inPackages("service.security"))))
                .should()
                .callMethod(Caller.class, "current")
                .check(CLASSES);
    }

    @Test
    void onlyTheConfigurationDividesCoresAndHeap() {
        noClasses()
                .that(inPackages("service", "engine").and(not(inPackages("service.config"))))
                .should()
                .callMethod(Runtime.class, "maxMemory")
                .check(CLASSES);
        noClasses()
                .that(inPackages("service").and(not(inPackages("service.config"))))
                .should()
                .callMethod(Runtime.class, "availableProcessors")
                .check(CLASSES);
        forbidDependency(
                inPackages("service").and(not(inPackages("service.config"))), equivalentTo(ParallelExecutor.class));
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.polyview.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void everyPackageIsDocumentedAndSmall() throws IOException {
        Map<Path, List<Path>> filesByDirectory =
                listSourceFiles().stream().collect(Collectors.groupingBy(Path::getParent));

        assertThat(filesByDirectory)
                .isNotEmpty()
                .allSatisfy((directory, files) -> assertThat(files)
                        .contains(directory.resolve("package-info.java"))
                        .hasSizeLessThanOrEqualTo(MAX_FILES_PER_PACKAGE));
    }

    /** Finds table names after SQL keywords in string literals. Backups copy every table by a computed name. */
    @Test
    void eachTableIsQueriedFromOnePackage() throws IOException {
        List<String> tables = Pattern.compile("create table (\\w+)")
                .matcher(Files.readString(Path.of("db/migrations/V1__schema.sql")))
                .results()
                .map(match -> match.group(1))
                .toList();
        Pattern tableReference =
                Pattern.compile("\\b(?:from|join|into|update|using) (%s)\\b".formatted(String.join("|", tables)));
        Map<String, Set<Path>> directoriesByTable = new TreeMap<>();
        for (Path file : listSourceFiles()) {
            if (file.toString().matches(".*(Repository|Store|Queue)\\.java")) {
                String code = Files.readString(file).replaceAll("(?s)/\\*.*?\\*/|//[^\\n]*", "");
                tableReference
                        .matcher(code)
                        .results()
                        .forEach(match -> directoriesByTable
                                .computeIfAbsent(match.group(1), _ -> new TreeSet<>())
                                .add(file.getParent()));
            }
        }

        assertThat(directoriesByTable).containsKeys("job", "blob_owner", "model");
        assertThat(directoriesByTable)
                .allSatisfy((table, directories) ->
                        assertThat(directories).as(table).hasSize(1));
    }

    @Test
    void namingAMissingPackageFailsTheRule() {
        assertThatThrownBy(() -> inPackages("engine", "engine.missing"))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("dev.polyview.engine.missing");
    }

    private static void forbidDependency(DescribedPredicate<JavaClass> origin, DescribedPredicate<JavaClass> target) {
        noClasses().that(origin).should().dependOnClassesThat(target).check(CLASSES);
    }

    /** Matches the named packages of Polyview and their subpackages. Fails if one is missing, as after a rename. */
    private static DescribedPredicate<JavaClass> inPackages(String... relativeNames) {
        List<String> names =
                Stream.of(relativeNames).map(name -> "dev.polyview." + name).toList();
        names.forEach(name -> assertThat(CLASSES.containPackage(name))
                .as("package %s exists", name)
                .isTrue());
        return resideInAnyPackage(names.stream().map(name -> name + "..").toArray(String[]::new));
    }

    private static List<Path> listSourceFiles() throws IOException {
        try (Stream<Path> paths = Files.walk(SOURCE_ROOT)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }
}

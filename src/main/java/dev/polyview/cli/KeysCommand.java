package dev.polyview.cli;

import dev.polyview.client.ApiClient;
import dev.polyview.client.JsonBodyBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(name = "keys", description = "List, create and revoke API keys.")
public final class KeysCommand implements Callable<Integer> {
    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    @Mixin
    ConsoleOutput output = new ConsoleOutput();

    @Override
    public Integer call() {
        List<JsonNode> keys = clientOptions.createClient().getAllPages("/v1/keys");
        output.printResult(JsonMapper.shared().valueToTree(keys), () -> printKeys(keys));
        return 0;
    }

    @Command(name = "create", description = "Create a key, and print its secret, which cannot be retrieved later.")
    void createKey(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--scope",
                            paramLabel = "SCOPE",
                            required = true,
                            split = ",",
                            description = "predict, read, write or admin.")
                    List<String> scopes,
            @Option(
                            names = "--dataset",
                            paramLabel = "NAME",
                            split = ",",
                            description = "Restrict the key to these datasets, and any models in --model.")
                    @Nullable
                    List<String> datasets,
            @Option(
                            names = "--model",
                            paramLabel = "NAME",
                            split = ",",
                            description = "Restrict the key to these models, and any datasets in --dataset.")
                    @Nullable
                    List<String> models,
            @Option(names = "--days", paramLabel = "N", description = "Expire after this many days.") @Nullable
                    Integer days) {
        JsonNode key = clientOptions
                .createClient()
                .post(
                        "/v1/keys",
                        JsonBodyBuilder.of("name", name)
                                .with("scopes", scopes)
                                .with("datasets", datasets)
                                .with("models", models)
                                .with(
                                        "expiresAt",
                                        days == null ? null : Instant.now().plus(Duration.ofDays(days)))
                                .fields());
        output.printResult(key, () -> System.out.println(key.get("secret").asString()));
    }

    @Command(name = "revoke", description = "Revoke a key.")
    void revokeKey(@Parameters(paramLabel = "NAME") String name) {
        JsonNode key = clientOptions
                .createClient()
                .post("/v1/keys/" + ApiClient.encodePathSegment(name) + "/revoke", Map.of());
        output.printResult(key, () -> printKeys(List.of(key)));
    }

    @Command(name = "link", description = "Print a single-use sign-in link for the dashboard.")
    void printSignInLink() {
        System.out.println(SignInLink.createMessage(clientOptions.createClient(), "datasets"));
    }

    private static void printKeys(List<JsonNode> keys) {
        TextTable table = new TextTable("name", "scopes", "datasets", "models", "expires", "revoked");
        keys.forEach(key -> table.addRow(Stream.of("name", "scopes", "datasets", "models", "expiresAt", "revokedAt")
                .map(key::get)
                .toArray()));
        table.print();
    }
}

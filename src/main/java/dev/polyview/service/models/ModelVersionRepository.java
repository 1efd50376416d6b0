package dev.polyview.service.models;

import dev.polyview.service.naming.ModelReference;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Resolves model references. Every prediction does this, and plain SQL takes a third of the time of JPA. */
@Component
class ModelVersionRepository {
    private final JdbcClient sql;

    ModelVersionRepository(JdbcClient sql) {
        this.sql = sql;
    }

    Optional<ModelVersion> findByReference(ModelReference reference) {
        String selector = reference.selector();
        if (selector == null) {
            return findOne("order by version desc limit 1", reference.name());
        }
        return selector.matches("[0-9]{1,9}")
                ? findOne("and version = ?", reference.name(), Integer.parseInt(selector))
                : findOne(
                        "and (name, version) in (select name, version from model_alias where alias = ?)",
                        reference.name(),
                        selector);
    }

    /** Blocks the deletion of the name's versions until the transaction ends. It does not block new versions. */
    void lockNameForUse(String name) {
        sql.sql("select from model_name where name = ? for key share")
                .param(name)
                .query()
                .listOfRows();
    }

    /** Waits for the transactions that called {@link #lockNameForUse}, and blocks later ones. */
    void lockNameForDeletion(String name) {
        sql.sql("select from model_name where name = ? for update")
                .param(name)
                .query()
                .listOfRows();
    }

    Optional<String> findNameById(UUID id) {
        return sql.sql("select name from model where id = ?")
                .param(id)
                .query((row, _) -> row.getString("name"))
                .optional();
    }

    private Optional<ModelVersion> findOne(String clause, Object... parameters) {
        return sql.sql("select id, name, version, file_hash from model where name = ? " + clause)
                .params(parameters)
                .query((row, _) -> new ModelVersion(
                        row.getObject("id", UUID.class),
                        row.getString("name"),
                        row.getInt("version"),
                        row.getString("file_hash")))
                .optional();
    }
}

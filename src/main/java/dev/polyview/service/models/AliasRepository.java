package dev.polyview.service.models;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Owns the {@code model_alias} table. */
@Component
class AliasRepository {

    private final JdbcClient sql;

    AliasRepository(JdbcClient sql) {
        this.sql = sql;
    }

    List<Alias> findByModel(String modelName) {
        return sql.sql("select alias, version from model_alias where name = ? order by alias")
                .param(modelName)
                .query((row, _) -> new Alias(row.getString(1), row.getInt(2)))
                .list();
    }

    void upsert(String modelName, Alias alias) {
        sql.sql(
                        "insert into model_alias (name, alias, version) values (?, ?, ?) on conflict (name, alias) do update set version = excluded.version")
                .params(modelName, alias.alias(), alias.version())
                .update();
    }

    boolean delete(String modelName, String alias) {
        return sql.sql("delete from model_alias where name = ? and alias = ?")
                        .params(modelName, alias)
                        .update()
                > 0;
    }
}

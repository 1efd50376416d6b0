package dev.polyview.service.web;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Owns the {@code idempotency} table, whose entries expire after a day. */
@Component
class IdempotencyRepository {
    private final JdbcClient sql;

    IdempotencyRepository(JdbcClient sql) {
        this.sql = sql;
    }

    record Entry(String fingerprint, String responseJson) {}

    void deleteExpired() {
        sql.sql(
                        "delete from idempotency where key in (select key from idempotency where created_at < now() - interval '1 day' for update skip locked)")
                .update();
    }

    /** Returns false if the key exists. Blocks while another transaction has inserted the key and not yet finished. */
    boolean insertIfAbsent(String key, String fingerprint) {
        return sql.sql("insert into idempotency (key, fingerprint) values (?, ?) on conflict do nothing")
                        .params(key, fingerprint)
                        .update()
                == 1;
    }

    void storeResponse(String key, String responseJson) {
        sql.sql("update idempotency set answer = ? where key = ?")
                .params(responseJson, key)
                .update();
    }

    Entry getEntry(String key) {
        return sql.sql("select fingerprint, answer from idempotency where key = ?")
                .param(key)
                .query((row, _) -> new Entry(row.getString("fingerprint"), row.getString("answer")))
                .single();
    }
}

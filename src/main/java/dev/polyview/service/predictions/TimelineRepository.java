package dev.polyview.service.predictions;

import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Owns the {@code timeline} table. */
@Component
class TimelineRepository {
    private final JdbcClient sql;

    TimelineRepository(JdbcClient sql) {
        this.sql = sql;
    }

    record StoredTimeline(UUID modelVersionId, Timeline timeline) {}

    void insert(UUID modelVersionId, Timeline timeline) {
        sql.sql("insert into timeline (id, model_id, report) values (?, ?, ?)")
                .params(timeline.id(), modelVersionId, JsonMapper.shared().writeValueAsString(timeline))
                .update();
    }

    Optional<StoredTimeline> findById(UUID id) {
        return sql.sql("select model_id, report from timeline where id = ?")
                .param(id)
                .query((row, _) -> new StoredTimeline(
                        row.getObject("model_id", UUID.class),
                        JsonMapper.shared().readValue(row.getString("report"), Timeline.class)))
                .optional();
    }
}

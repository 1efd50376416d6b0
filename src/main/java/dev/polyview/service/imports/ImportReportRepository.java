package dev.polyview.service.imports;

import dev.polyview.service.database.ReportStore;
import dev.polyview.service.errors.NotFoundException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Owns the {@code import} table, which stores the report of each finished import. */
@Component
class ImportReportRepository implements ReportStore {
    private final JdbcClient sql;

    ImportReportRepository(JdbcClient sql) {
        this.sql = sql;
    }

    /** The report of a dry run for a dataset that does not exist is deleted after a day. */
    void insert(UUID id, @Nullable UUID datasetId, ImportReport report) {
        sql.sql(
                        "delete from import where id in (select id from import where dataset_id is null and created_at < now() - interval '1 day' for update skip locked)")
                .update();
        sql.sql("insert into import (id, dataset_id, dataset, report) values (?, ?, ?, ?)")
                .param(id)
                .param(datasetId)
                .param(report.dataset())
                .param(JsonMapper.shared().writeValueAsString(report))
                .update();
    }

    ImportReport getReport(String dataset, UUID id) {
        return sql.sql("select report from import where id = ? and dataset = ?")
                .params(id, dataset)
                .query((row, _) -> JsonMapper.shared().readValue(row.getString(1), ImportReport.class))
                .optional()
                .orElseThrow(() -> new NotFoundException("import", id));
    }

    @Override
    public List<UUID> findReportIds(String dataset) {
        return sql.sql("select id from import where dataset = ? order by id")
                .param(dataset)
                .query((row, _) -> row.getObject(1, UUID.class))
                .list();
    }

    @Override
    public Optional<String> findReportJson(UUID id) {
        return sql.sql("select report from import where id = ? for update")
                .param(id)
                .query(String.class)
                .optional();
    }

    @Override
    public void updateReportJson(UUID id, String json) {
        sql.sql("update import set report = ? where id = ?").params(json, id).update();
    }
}

/** The embedded PostgreSQL server, backups, and conversions for column values. */
package dev.polyview.service.database;

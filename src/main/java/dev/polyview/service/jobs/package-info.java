/**
 * Background jobs on db-scheduler: submission, state transitions, retries, progress and memory admission. Other
 * packages implement {@link dev.polyview.service.jobs.JobHandler} and submit through {@link
 * dev.polyview.service.jobs.JobQueue}.
 */
package dev.polyview.service.jobs;

/** Cross-validation jobs, the distribution of their folds over workers, and their reports and quality gates. */
package dev.polyview.service.evaluations;

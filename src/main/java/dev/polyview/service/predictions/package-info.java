/** Inference with stored models: predictions within a request, and timelines as jobs. */
package dev.polyview.service.predictions;

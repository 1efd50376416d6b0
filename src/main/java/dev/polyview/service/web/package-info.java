/**
 * HTTP concerns that all controllers share: error responses, paging, idempotency, body limits and the OpenAPI
 * description.
 */
package dev.polyview.service.web;

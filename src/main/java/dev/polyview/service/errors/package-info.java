/** The exceptions that services throw, and their mapping to RFC 9457 problems for both requests and jobs. */
package dev.polyview.service.errors;

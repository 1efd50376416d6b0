/** The operator's settings, and the single owner of executors and heap limits. */
package dev.polyview.service.config;

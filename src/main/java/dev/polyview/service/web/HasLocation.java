package dev.polyview.service.web;

/** A response that describes a created resource. Its path goes into the Location header and the audit log. */
public interface HasLocation {
    String path();
}

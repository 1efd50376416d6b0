package dev.polyview.service.web;

import dev.polyview.service.storage.TempDirectory;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;
import org.springframework.web.multipart.MultipartHttpServletRequest;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Rejects a large body before it is read if the temporary directory lacks the space for it. */
@Component
class UploadSpaceInterceptor implements HandlerInterceptor, WebMvcConfigurer {
    private static final long MIN_CHECKED_BYTES = 4 << 20;

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns("/v1/**").order(2);
    }

    /** Other bodies are checked by {@code TempFiles} as they are written, but Tomcat writes multipart files itself. */
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        if (request instanceof MultipartHttpServletRequest && request.getContentLengthLong() >= MIN_CHECKED_BYTES) {
            TempDirectory.requireSpace(request.getContentLengthLong());
        }
        return true;
    }
}

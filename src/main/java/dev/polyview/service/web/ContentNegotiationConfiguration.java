package dev.polyview.service.web;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.accept.ContentNegotiationStrategy;
import org.springframework.web.accept.HeaderContentNegotiationStrategy;
import org.springframework.web.servlet.config.annotation.ContentNegotiationConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Ignores the Accept header in the API, where each operation has one media type. Generated clients send only an
 * operation's JSON types, which for a download is {@code application/problem+json}. Metrics are still negotiated.
 */
@Configuration(proxyBeanMethods = false)
class ContentNegotiationConfiguration implements WebMvcConfigurer {
    @Override
    public void configureContentNegotiation(ContentNegotiationConfigurer configurer) {
        ContentNegotiationStrategy headerStrategy = new HeaderContentNegotiationStrategy();
        configurer.strategies(List.of(request -> request.getNativeRequest() instanceof HttpServletRequest httpRequest
                        && httpRequest.getServletPath().startsWith("/v1/")
                ? ContentNegotiationStrategy.MEDIA_TYPE_ALL_LIST
                : headerStrategy.resolveMediaTypes(request)));
    }
}

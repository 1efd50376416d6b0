package dev.polyview.service.streams;

import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Shrinks the sockets' send buffers, which would otherwise hold the states of hours for a client that does not read. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty(SmallSendBufferConfiguration.PROPERTY)
class SmallSendBufferConfiguration {
    static final String PROPERTY = "test.small-send-buffer";

    @Bean
    TomcatConnectorCustomizer sendBufferCustomizer() {
        return connector -> connector.setProperty("socket.txBufSize", "4096");
    }
}

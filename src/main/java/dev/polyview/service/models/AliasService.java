package dev.polyview.service.models;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.naming.ModelReference;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.security.Caller;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Manages aliases: movable names, such as "live", for a version of a model. */
@Service
class AliasService {
    private final ModelRegistry registry;
    private final AliasRepository aliases;

    AliasService(ModelRegistry registry, AliasRepository aliases) {
        this.registry = registry;
        this.aliases = aliases;
    }

    List<Alias> listAliases(Caller caller, String name) {
        return aliases.findByModel(registry.resolveModel(caller, name).name());
    }

    @Transactional
    Alias setAlias(Caller caller, String name, String alias, int version) {
        if (!alias.matches(NameRules.RESOURCE_NAME_PATTERN) || !Character.isLetter(alias.charAt(0))) {
            throw new BadInputException(
                    "an alias must be 1 to 100 letters, digits, dots, hyphens and underscores, and start with a letter");
        }
        ModelVersion model = registry.resolveAndLock(
                ModelReference.format(registry.resolveModel(caller, name).name(), version));
        Alias updatedAlias = new Alias(alias, model.version());
        aliases.upsert(model.name(), updatedAlias);
        return updatedAlias;
    }

    void deleteAlias(Caller caller, String name, String alias) {
        if (!aliases.delete(registry.resolveModel(caller, name).name(), alias)) {
            throw new NotFoundException("alias", alias);
        }
    }
}

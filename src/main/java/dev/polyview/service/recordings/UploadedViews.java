package dev.polyview.service.recordings;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.annotation.MaskFile;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.service.config.TaskMemory;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.storage.TempFiles;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MultiValueMap;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.multipart.MultipartHttpServletRequest;

/**
 * The views of one request, as temporary files.
 *
 * @param fields the multipart fields that belong to no view
 */
public record UploadedViews(List<UploadedView> files, Map<String, String> fields) {
    public static final int MAX_VIEWS = 32;

    private static final Pattern ANNOTATION_SUFFIX = Pattern.compile(":(mask|boxes)$");

    public UploadedViews {
        files = List.copyOf(files);
        fields = Map.copyOf(fields);
        Set<String> views = new HashSet<>();
        for (UploadedView file : files) {
            if (!views.add(file.view())) {
                throw new BadInputException("the view '%s' was sent twice", file.view());
            }
        }
    }

    /** Each file part is a view, named by the part. Fields such as {@code VIEW:start} apply to that view. */
    public static UploadedViews of(MultipartHttpServletRequest request, TempFiles tempFiles) {
        Map<String, String> fields = new TreeMap<>();
        request.getParameterMap().forEach((field, values) -> {
            if (values.length > 1) {
                throw new BadInputException("the field '%s' was sent twice", field);
            }
            fields.put(field, values[0]);
        });
        List<UploadedView> files = new ArrayList<>();
        MultiValueMap<String, MultipartFile> parts = request.getMultiFileMap();
        parts.forEach((name, partsWithName) -> {
            if (partsWithName.size() > 1) {
                throw new BadInputException("the part '%s' was sent twice", name);
            }
            if (!ANNOTATION_SUFFIX.matcher(name).find()) {
                files.add(toUploadedView(partsWithName.getFirst(), parts, fields, tempFiles));
            } else if (!parts.containsKey(ANNOTATION_SUFFIX.matcher(name).replaceFirst(""))) {
                throw new BadInputException("'%s' was sent without a file for its view", name);
            }
        });
        return new UploadedViews(files, fields);
    }

    public static UploadedViews of(List<ViewPayload> views, TempFiles tempFiles) {
        if (views.size() > MAX_VIEWS) {
            throw new BadInputException("view count %d exceeds the maximum of %d", views.size(), MAX_VIEWS);
        }
        return new UploadedViews(
                views.stream().map(view -> view.toUploadedView(tempFiles)).toList(), new TreeMap<>());
    }

    /** Rejects other fields, because a file that is sent without curl's @ arrives as a field. */
    public void requireOnlyFields(String... allowedFields) {
        Set<String> unexpected = new TreeSet<>(fields.keySet());
        List.of(allowedFields).forEach(unexpected::remove);
        if (!unexpected.isEmpty()) {
            throw new BadInputException(
                    "expected only files, but got the fields %s: with curl, write -F VIEW=@FILE", unexpected);
        }
    }

    /** Reserves the memory to extract these files, and returns the context to extract them in. */
    public static TaskContext reserveExtraction(List<UploadedView> files, TaskMemory memory, TaskContext context) {
        // Several time ranges of one file share one extraction.
        Set<MediaFile> seenFiles = new HashSet<>();
        return memory.requireAll(
                files.stream()
                        .filter(view -> seenFiles.add(view.file()))
                        .map(view -> view.estimateMemory(memory))
                        .toList(),
                context);
    }

    /** Extracts the features that the model needs, and returns the clips by view. */
    public Map<String, Clip> toClips(Model model, TaskMemory memory, TaskContext context) {
        return reserveExtraction(files, memory, context)
                .map(
                        files,
                        file -> Map.entry(
                                file.view(),
                                file.toClip(model.projection().recipe(), context.createSubtask(1.0 / files.size()))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public List<String> views() {
        return files.stream().map(UploadedView::view).toList();
    }

    public static String validateViewName(@Nullable String name) {
        String view = NameRules.validateName("a view's name", name);
        if (view.contains(":")) {
            throw new BadInputException(
                    "view name '%s' must not contain a colon, which is reserved for fields such as '%s'",
                    view, "front:start");
        }
        return view;
    }

    private static UploadedView toUploadedView(
            MultipartFile part,
            MultiValueMap<String, MultipartFile> parts,
            Map<String, String> fields,
            TempFiles tempFiles) {
        String view = part.getName();
        TimeRange range = new TimeRange(
                removeNumberField(fields, view + ":start"),
                removeNumberField(fields, view + ":end"),
                removeNumberField(fields, view + ":offset"),
                removeNumberField(fields, view + ":rate"));
        String fileName = getFileName(part);
        MultipartFile mask = parts.getFirst(view + ":mask");
        MultipartFile boxes = parts.getFirst(view + ":boxes");
        PersonAnnotations annotations = new PersonAnnotations(
                mask == null ? null : MaskFile.of(copyToTempFile(mask, tempFiles), getFileName(mask), fileName),
                boxes == null ? null : MediaFile.of(copyToTempFile(boxes, tempFiles), getFileName(boxes)));
        return UploadedView.of(
                validateViewName(view), MediaFile.of(copyToTempFile(part, tempFiles), fileName), annotations, range);
    }

    private static String getFileName(MultipartFile part) {
        return NameRules.validateName("the file name of '" + part.getName() + "'", part.getOriginalFilename());
    }

    private static Path copyToTempFile(MultipartFile part, TempFiles tempFiles) {
        return tempFiles.write(out -> {
            try (InputStream in = part.getInputStream()) {
                in.transferTo(out);
            }
        });
    }

    private static @Nullable Double removeNumberField(Map<String, String> fields, String field) {
        String text = fields.remove(field);
        try {
            return text == null ? null : Double.valueOf(text);
        } catch (NumberFormatException _) {
            throw new BadInputException("%s must be a number, not '%s'", field, text);
        }
    }
}

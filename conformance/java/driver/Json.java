package driver;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** As much of JSON as a file of types has, since the platform has no parser. Numbers and words stay text. */
record Json(Object value) {
    private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"|[\\[\\]{}]|[-\\w]+");

    static Json parse(String text) {
        return next(TOKEN.matcher(text));
    }

    /** It is null at a closing bracket. */
    private static Json next(Matcher tokens) {
        tokens.find();
        String token = tokens.group();
        switch (token.charAt(0)) {
            case ']', '}' -> {
                return null;
            }
            case '[' -> {
                List<Json> items = new ArrayList<>();
                for (Json item; (item = next(tokens)) != null; ) {
                    items.add(item);
                }
                return new Json(items);
            }
            case '{' -> {
                Map<String, Json> members = new LinkedHashMap<>();
                for (Json key; (key = next(tokens)) != null; ) {
                    members.put(key.text(), next(tokens));
                }
                return new Json(members);
            }
            default -> {
                return new Json(token.replace("\"", ""));
            }
        }
    }

    String text() {
        return (String) value;
    }

    int number() {
        return Integer.parseInt(text());
    }

    List<Json> items() {
        return ((List<?>) value).stream().map(Json.class::cast).toList();
    }

    Json get(int index) {
        return (Json) ((List<?>) value).get(index);
    }

    Json get(String key) {
        return (Json) ((Map<?, ?>) value).get(key);
    }

    /** The name of an enum's variant, as serde writes it. */
    String tag() {
        return value instanceof Map<?, ?> members ? (String) members.keySet().iterator().next() : text();
    }

    /** What that variant holds. */
    Json content() {
        return get(tag());
    }
}

package dev.heddle.trace;

import java.util.HexFormat;

/** Keeps a program's text from being taken for anything else, by a parser or by a terminal. */
final class Escapes {
    private Escapes() {}

    /** A string literal of JSON. */
    static String quoted(String text) {
        return '"' + visible(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }

    /** The text, with escapes for the characters that break a line or show nothing. */
    static String visible(String text) {
        StringBuilder out = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            switch (Character.getType(character)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    out.append(
                            character == '\n' ? "\\n" : "\\u" + HexFormat.of().toHexDigits(character));
                default -> out.append(character);
            }
        }
        return out.toString();
    }
}

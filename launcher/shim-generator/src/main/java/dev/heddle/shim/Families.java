package dev.heddle.shim;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Expands a symbol with braces into those that it stands for. */
final class Families {
    /** A symbol, or a part of one, and the constants that go with that spelling. */
    record Member(String spelling, List<String> constants) {
        Member followedBy(Member next) {
            return new Member(
                    spelling + next.spelling,
                    Stream.concat(constants.stream(), next.constants.stream()).toList());
        }
    }

    private final Map<String, String> named = new HashMap<>();

    void define(String name, String members) {
        named.put(name, members);
    }

    List<Member> expand(String pattern) {
        int open = pattern.indexOf('{');
        if (open < 0) {
            return List.of(new Member(pattern, List.of()));
        }
        int close = pattern.indexOf('}', open);
        Member head = new Member(pattern.substring(0, open), List.of());
        String group = pattern.substring(open + 1, close);
        List<Member> tails = expand(pattern.substring(close + 1));
        return Stream.of(named.getOrDefault(group, group).split(",", -1))
                .map(member -> head.followedBy(member(member.strip())))
                .flatMap(start -> tails.stream().map(start::followedBy))
                .toList();
    }

    private static Member member(String text) {
        List<String> parts = List.of(text.split("=", -1));
        return new Member(parts.getFirst(), parts.subList(1, parts.size()));
    }
}

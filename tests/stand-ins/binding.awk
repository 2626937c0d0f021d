# Turns a .binding file into a C header (-v as=header), or into C++ that compiles only if it agrees with ROCm's own
# headers (-v as=check). docs/adding-a-library.md has the format.

function emit(entry,    kind, rest, name, value, open, head) {
    kind = entry; sub(/ .*/, "", kind)
    rest = substr(entry, length(kind) + 2)
    name = rest; sub(/ .*/, "", name)
    value = substr(rest, length(name) + 2)
    if (kind == "include") {
        if (as == "check") print "#include " rest
    } else if (kind == "assert") {
        if (as == "check") print "static_assert(" rest ");"
    } else if (kind == "type") {
        if (as == "header") print "typedef " value " " name ";"
        else print "typedef " value " bound_" name "; static_assert(passed_alike<" name ", bound_" name ">, \"" name "\");"
    } else if (kind == "opaque") {
        if (as == "header") print "typedef struct " name " " name ";"
    } else if (kind == "constant") {
        if (as == "header") print "#define " name " (" value ")"
        else print "static_assert(static_cast<long long>(" name ") == " value ", \"" name "\");"
    } else if (kind == "function") {
        open = index(rest, "(")
        head = substr(rest, 1, open - 1); sub(/ +$/, "", head)
        match(head, /[A-Za-z0-9_]+$/)
        name = substr(head, RSTART)
        value = substr(head, 1, RSTART - 1) substr(rest, open)
        if (as == "header") print rest ";"
        else print "static_assert(std::is_same_v<decltype(" name "), " value ">, \"" name "\");"
    } else {
        print "#error unknown entry: " entry
    }
}

function expand(entry,    pieces, count, choices, total, choice, i, line) {
    count = split(entry, pieces, /[{}]/)
    if (count == 1 || entry ~ /^type /) {
        emit(entry)
        return
    }
    total = split(pieces[2], choices, ",")
    for (choice = 1; choice <= total; choice++) {
        line = ""
        for (i = 1; i <= count; i++) {
            if (i % 2 == 0) split(pieces[i], choices, ",")
            line = line (i % 2 ? pieces[i] : choices[choice])
        }
        emit(line)
    }
}

BEGIN {
    if (as == "header") {
        print "#pragma once\n#include <stdbool.h>\n#include \"stand_in.h\""
    } else {
        print "#include <cstddef>\n#include <cstdint>\n#include <type_traits>"
        print "template <class A, class B> constexpr bool passed_alike = sizeof(A) == sizeof(B)"
        print "    && std::is_class_v<A> == std::is_class_v<B> && std::is_floating_point_v<A> == std::is_floating_point_v<B>;"
    }
}
/^[ \t]*(#|$)/ { next }
/^[ \t]/ { pending = pending $0; next }
{ if (pending != "") expand(pending); pending = $0 }
END { expand(pending) }

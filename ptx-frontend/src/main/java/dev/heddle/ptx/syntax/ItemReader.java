package dev.heddle.ptx.syntax;

import dev.heddle.ptx.grammar.PtxParser.*;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Parses one top-level item of a module. */
public final class ItemReader {
    private static final Set<String> TUNING = Set.of(
            ".maxntid",
            ".reqntid",
            ".minnctapersm",
            ".maxnctapersm",
            ".maxnreg",
            ".local_maxnreg",
            ".noreturn",
            ".pragma",
            ".reqnctapercluster",
            ".explicitcluster",
            ".maxclusterrank",
            ".blocksareclusters",
            ".abi_preserve",
            ".abi_preserve_control");

    private final OperandReader operands = new OperandReader();
    private final StrictParser parser;
    private final int offset;
    private int nameCount;

    private ItemReader(byte[] text, int start, int end, int line) {
        if (end - start > Limits.ITEM_BYTES) {
            throw PtxErrors.invalid(
                    line, "a function or variable passes the limit of " + (Limits.ITEM_BYTES >> 20) + " MiB of text");
        }
        parser = new StrictParser(text, start, end, line);
        offset = start;
    }

    public static FunctionHead head(byte[] text, Item function) {
        ItemReader reader = new ItemReader(text, function.start(), function.body(), function.line());
        FunctionHeadContext head = reader.parser.functionHead();
        return reader.head(head.results, head.arguments, head.tuning());
    }

    public static Statement.Compound body(byte[] text, Item function) {
        int line = function.line();
        for (int i = function.start(); i < function.body(); i++) {
            line += text[i] == '\n' ? 1 : 0;
        }
        return new ItemReader(text, function.body() + 1, function.end(), line).compound(1);
    }

    public static Declaration variable(byte[] text, Item variable) {
        ItemReader reader = new ItemReader(text, variable.start(), variable.end(), variable.line());
        for (Declaration declaration : reader.declarations(reader.parser.qualifiers())) {
            if (declaration.name().equals(variable.name())) {
                return declaration;
            }
        }
        throw PtxErrors.invalid(variable.line(), "the name of a variable cannot hold a dot");
    }

    /** Reads from behind an opening brace to behind its partner. */
    private Statement.Compound compound(int depth) {
        List<Statement> statements = new ArrayList<>();
        while (true) {
            StatementContext statement = parser.statement();
            int line = statement.start.getLine();
            if (statement.label != null) {
                statements.add(new Statement.Label(line, statement.opcode.getText()));
            } else if (statement.opcode != null) {
                statements.add(command(statement));
            } else if (statement.close != null) {
                return new Statement.Compound(statements);
            } else if (statement.open != null) {
                checkDepth(depth + 1);
                statements.add(compound(depth + 1));
            } else if (statement.qualifiers() != null) {
                statements.addAll(declarations(statement.qualifiers()));
            } else if (statement.prototype() != null) {
                PrototypeContext prototype = statement.prototype();
                FunctionHead head = head(prototype.results, prototype.arguments, prototype.tuning());
                statements.add(new Statement.Prototype(line, takeLabel(statements, line), head));
            } else if (statement.targets() != null) {
                statements.add(new Statement.Targets(line, takeLabel(statements, line), targets(statement.targets())));
            }
        }
    }

    private Statement command(StatementContext statement) {
        Operand guard = statement.guard == null ? null : operands.name(statement.guard.getText());
        if (guard != null && statement.negated != null) {
            guard = new Operand.Not(guard);
        }
        InstructionContext instruction = statement.instruction();
        StringBuilder spelling = new StringBuilder(statement.opcode.getText());
        for (TerminalNode spacedModifier : instruction.DIRECTIVE()) {
            spelling.append(spacedModifier.getText());
        }
        return new Statement.Command(
                statement.opcode.getLine(), guard, spelling.toString(), operands.list(instruction.list()));
    }

    /** A prototype or a list of targets is named by the label before it, which then marks no code. */
    private static String takeLabel(List<Statement> statements, int line) {
        if (!statements.isEmpty() && statements.removeLast() instanceof Statement.Label label) {
            return label.name();
        }
        throw PtxErrors.invalid(line, "this directive needs a label");
    }

    private List<String> targets(TargetsContext list) {
        List<String> names = new ArrayList<>();
        for (DeclaratorContext target : list.declarator()) {
            names.addAll(
                    counted(Declaration.names(target.start.getText(), DeclarationReader.range(target, Limits.NAMES))));
        }
        return names;
    }

    /** Reads the rest of a declaration. */
    private List<Declaration> declarations(QualifiersContext qualifiers) {
        DeclarationReader reader = new DeclarationReader(qualifiers.qualifier(), operands, offset);
        List<Declaration> declarations = new ArrayList<>();
        do {
            DeclaratorContext declarator = parser.declarator();
            Declaration declaration = reader.declare(declarator, parser.accept("=") ? initializer(1) : null);
            declarations.addAll(counted(declaration.expanded()));
        } while (parser.accept(","));
        parser.expect(";");
        return declarations;
    }

    private Operand initializer(int depth) {
        if (!parser.accept("{")) {
            return operands.expression(parser.expression());
        }
        checkDepth(depth);
        List<Operand> elements = new ArrayList<>();
        if (!parser.accept("}")) {
            do {
                elements.add(initializer(depth + 1));
            } while (parser.accept(","));
            parser.expect("}");
        }
        return new Operand.Vector(elements);
    }

    /** A few bytes such as {@code name<1000>} make many names, so the limit on text does not bound them. */
    private <T> List<T> counted(List<T> names) {
        nameCount += names.size();
        if (nameCount > Limits.SYMBOLS) {
            throw PtxErrors.invalid(
                    parser.getCurrentToken().getLine(), "a function passes the limit of " + Limits.SYMBOLS + " names");
        }
        return names;
    }

    private void checkDepth(int depth) {
        if (depth > Limits.NESTING) {
            throw PtxErrors.invalid(
                    parser.getCurrentToken().getLine(), "braces nest deeper than " + Limits.NESTING + " levels");
        }
    }

    private FunctionHead head(
            @Nullable ParametersContext results, @Nullable ParametersContext parameters, List<TuningContext> tuning) {
        Map<String, List<Long>> directives = new HashMap<>();
        for (TuningContext directive : tuning) {
            if (!TUNING.contains(directive.start.getText())) {
                throw PtxErrors.invalid(directive.start.getLine(), "unknown directive " + directive.start.getText());
            }
            List<Long> numbers = new ArrayList<>();
            for (TerminalNode number : directive.INTEGER()) {
                numbers.add(ConstantExpressions.integer(number.getText(), directive.start.getLine())
                        .value());
            }
            directives.put(directive.start.getText(), numbers);
        }
        return new FunctionHead(parameters(results), parameters(parameters), directives);
    }

    private List<Declaration> parameters(@Nullable ParametersContext list) {
        List<Declaration> declarations = new ArrayList<>();
        for (ParameterContext parameter : list == null ? List.<ParameterContext>of() : list.parameter()) {
            Declaration declaration = new DeclarationReader(
                            parameter.qualifiers().qualifier(), operands, offset)
                    .declare(parameter.declarator(), null);
            if (declaration.space() != StateSpace.PARAM && declaration.space() != StateSpace.REG) {
                throw PtxErrors.invalid(declaration.line(), "a parameter must be in .param or .reg");
            }
            declarations.add(declaration);
        }
        return declarations;
    }
}

package dev.heddle.shim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ApiTableTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("heddle.checkout"));

    @Test
    void theManualsListsOfFunctionsAreCurrent() throws IOException {
        ShimGenerator.pages(CHECKOUT)
                .forEach((file, text) -> assertThat(file)
                        .as("write it anew with launcher/shim-generator/write-pages")
                        .hasContent(text));
    }

    @Test
    void aParameterOfAnUnknownTypeIsRefusedWithItsLine() {
        assertThatThrownBy(() -> new ApiTable(List.of("type i32 int", "export f 1 - - (int a, widget b)")))
                .hasMessage("line 2 of the API table: no type line for widget b");
    }
}

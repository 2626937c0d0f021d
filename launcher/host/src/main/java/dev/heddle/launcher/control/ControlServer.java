package dev.heddle.launcher.control;

import dev.heddle.api.HeddleException;
import dev.heddle.launcher.FelixHost;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;

/**
 * The program's end of the control socket.
 *
 * <p>A request is a line of words, as {@link Requests} lists them. The answer is text in lines that each start with a
 * space, and then the line {@code ok} or {@code failed}. A connection may carry any number of requests.
 */
public final class ControlServer {
    static final String OK = "ok";
    static final String FAILED = "failed";

    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);

    private final ServerSocketChannel listener;
    private final UserPrincipal user;
    private final Requests requests;

    private ControlServer(ServerSocketChannel listener, UserPrincipal user, Requests requests) {
        this.listener = listener;
        this.user = user;
        this.requests = requests;
    }

    /** Listens for the life of the process. If it cannot, it says so and the program runs without. */
    public static void start(FelixHost host, Map<String, String> settings) {
        ControlFolder folder =
                new ControlFolder(settings, ProcessHandle.current().pid());
        try {
            ControlFolder.sweep(settings);
            folder.create();
            host.beforeExit(folder::remove);
            host.platform().removeWhenKilled(folder.socket(), folder.path());
            ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
            listener.bind(UnixDomainSocketAddress.of(folder.socket()));
            ControlServer server =
                    new ControlServer(listener, Files.getOwner(folder.socket()), new Requests(host.changes()));
            Thread.ofPlatform().daemon().name("heddle-control").start(server::listen);
        } catch (IOException e) {
            host.report(
                    "cannot listen on " + folder.socket() + ": " + e + "; set HEDDLE_CONTROL_DIR to another folder");
        }
    }

    private void listen() {
        while (listener.isOpen()) {
            try {
                SocketChannel client = listener.accept();
                Thread.ofPlatform().daemon().name("heddle-request").start(() -> serve(client));
            } catch (IOException noDescriptorLeft) {
                LockSupport.parkNanos(AFTER_FAILURE.toNanos());
            }
        }
    }

    private void serve(SocketChannel client) {
        try (client) {
            // The folder keeps out all others but the superuser.
            if (!client.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(user)) {
                return;
            }
            BufferedReader in = new BufferedReader(Channels.newReader(client, StandardCharsets.UTF_8));
            Writer out = Channels.newWriter(client, StandardCharsets.UTF_8);
            for (String request = in.readLine(); request != null; request = in.readLine()) {
                out.write(answer(request));
                out.flush();
            }
        } catch (IOException clientLeft) {
            // What it asked for has been done all the same.
        }
    }

    private String answer(String request) {
        try {
            return requests.carryOut(request).indent(1) + OK + "\n";
        } catch (HeddleException e) {
            return String.valueOf(e.getMessage()).indent(1) + FAILED + "\n";
        } catch (RuntimeException | Error e) {
            return ("internal error: " + e).indent(1) + FAILED + "\n";
        }
    }
}

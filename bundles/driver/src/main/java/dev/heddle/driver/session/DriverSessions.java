package dev.heddle.driver.session;

import dev.heddle.api.session.Session;
import dev.heddle.api.session.Sessions;
import dev.heddle.driver.call.Driver;

public final class DriverSessions implements Sessions {
    private final Driver driver;

    public DriverSessions(Driver driver) {
        this.driver = driver;
    }

    @Override
    public Session open(int device) {
        return new ContextSession(driver, device);
    }
}

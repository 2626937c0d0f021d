/** Loads a native library, on any release of Java. */
public final class LoadsLibrary {
    public static void main(String[] arguments) {
        System.load(arguments[0]);
    }
}

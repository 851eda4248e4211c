package dev.muster.oob.tcp;

/** The ports to try in turn. Port 0 lets the system choose. */
record PortRange(int first, int last) {
    static final String FORM = "any, a port, or a range such as 50000-50100, with ports from 1 to 65535";
    static final PortRange ANY = new PortRange(0, 0);

    static PortRange parse(String text) {
        String range = text.strip();
        if (range.isEmpty() || range.equalsIgnoreCase("any")) {
            return ANY;
        }
        int dash = range.indexOf('-');
        int first = Integer.parseInt(dash < 0 ? range : range.substring(0, dash).strip());
        int last = Integer.parseInt(range.substring(dash + 1).strip());
        if (first < 1 || last < first || last > 65_535) {
            throw new IllegalArgumentException(text);
        }
        return new PortRange(first, last);
    }

    @Override
    public String toString() {
        return first == 0 ? "any" : first + "-" + last;
    }
}

package zici.lucene;

import java.util.Locale;

/** What tokens are wanted for. The order is that of the modes in {@code zici.h}. */
public enum Mode {
  /** A document: every token, and those that overlap share a position. */
  INDEX,
  /** A ranked query: each term once, at a position of its own, so that none is a synonym. */
  QUERY,
  /** A phrase: the fewest tokens that a document must have, at these distances. */
  PHRASE;

  /** The mode with this name, in either case. */
  public static Mode named(String name) {
    try {
      return valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException unknown) {
      throw new IllegalArgumentException(
          "unknown mode \"" + name + "\"; use index, query or phrase");
    }
  }
}

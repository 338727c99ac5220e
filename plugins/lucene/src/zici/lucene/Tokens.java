package zici.lucene;

import org.apache.lucene.util.ArrayUtil;

/** The tokens of one text, as {@code zici_tokens} has them. Native code fills the arrays. */
final class Tokens {
  /** Where each field of {@code zici_token} lies among a token's {@link #WIDTH} ints. */
  static final int TERM_START = 0, TERM_END = 1, START = 2, END = 3, POSITION = 4, WIDTH = 5;

  int[] ints = {};
  char[] terms = {};
  /** How many of {@link #ints} are in use. */
  int length;

  /** Called by native code before it writes. */
  void reserve(int count, int termsLength) {
    length = Math.multiplyExact(count, WIDTH);
    ints = ArrayUtil.growNoCopy(ints, length);
    if (terms.length < termsLength) {
      terms = new char[ArrayUtil.oversize(termsLength, Character.BYTES)];
    }
  }
}

package zici.spark;

/** An error in zici's own words, which the driver shows in place of Spark's. */
final class StepFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  StepFailure(String message) {
    super(message);
  }
}

package zici.spark;

import java.io.File;
import java.io.IOException;
import java.util.List;

/**
 * The driver. It decides nothing: it starts `zici spark-step driver` and lends it Hadoop's file
 * systems and Spark's stages.
 */
public final class IndexJob {
  static final String JOB = "zici-job.json";
  static final String EXECUTOR_BINARY = "zici-executor";
  private static final String DRIVER_BINARY = "zici-driver";
  private static final String JAR = "zici-spark.jar";

  private final File bundle;
  /** Whether `zici index` started us, and so holds our standard input and draws progress. */
  private final boolean attached;

  private Cluster cluster;

  private IndexJob(File bundle, boolean attached) {
    this.bundle = bundle;
    this.attached = attached;
  }

  /** Takes the directory that `zici index --spark-prepare` wrote. */
  public static void main(String[] args) throws IOException {
    if (args.length == 0) {
      throw new StepFailure("name the directory that `zici index --spark-prepare` wrote");
    }
    boolean attached = args.length > 1 && args[1].equals("attached");
    File bundle = new File(args[0]).getAbsoluteFile();
    if (attached) {
      // A submitter that is interrupted cannot remove its temporary bundle. Last here goes first.
      bundle.deleteOnExit();
      for (String name : new String[] {JAR, JOB, DRIVER_BINARY, EXECUTOR_BINARY}) {
        new File(bundle, name).deleteOnExit();
      }
      Thread watcher = new Thread(IndexJob::endWithSubmitter);
      watcher.setDaemon(true);
      watcher.start();
    }
    new IndexJob(bundle, attached).run();
  }

  private static void endWithSubmitter() {
    try {
      // Nothing is ever written, so this returns when the submitter has gone.
      System.in.read();
    } catch (IOException error) {
      error.printStackTrace();
    }
    System.exit(2);
  }

  private void run() throws IOException {
    Child driver =
        new Child(
            new File(bundle, DRIVER_BINARY).getPath(),
            "driver",
            new File(bundle, JOB).getPath(),
            System.getProperty("java.io.tmpdir"));
    driver.removeScratchOnExit();
    Storage storage = new Storage(() -> cluster().configuration());
    try {
      for (Message request = driver.request(); request != null; request = driver.request()) {
        driver.reply(serve(request, storage));
      }
    } finally {
      driver.close();
      storage.close();
      if (cluster != null) {
        cluster.stop();
      }
    }
  }

  private Message serve(Message request, Storage storage) {
    try {
      switch (request.verb()) {
        case "print":
          print(request.bytes(1));
          return Message.of("ok");
        case "survey":
          return results(cluster().survey(request.from(1)));
        case "build":
          return results(build((int) request.number(1), request.bytes(2), request.from(3)));
        default:
          return storage.serve(request);
      }
    } catch (Exception error) { // Scala throws checked exceptions without declaring them.
      error.printStackTrace();
      return Message.of("failed").add(explain(error));
    }
  }

  private List<byte[]> build(int partitions, byte[] progress, List<byte[]> tasks) {
    if (attached) {
      cluster().onTaskDone(() -> print(progress));
    }
    try {
      return cluster().build(partitions, tasks);
    } finally {
      // Attempts that lost must stop writing before their files are swept away.
      cluster().stop();
    }
  }

  private Cluster cluster() {
    if (cluster == null) {
      cluster = new Cluster(bundle);
    }
    return cluster;
  }

  private static Message results(List<byte[]> blocks) {
    Message reply = Message.of("ok");
    blocks.forEach(reply::add);
    return reply;
  }

  private static String explain(Throwable error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof StepFailure) {
        return cause.getMessage();
      }
    }
    return "Spark failed: " + error.toString().split("\n\\s*at ", 2)[0].trim();
  }

  /** As bytes, whatever the JVM's own encoding is. */
  private static synchronized void print(byte[] line) {
    System.out.write(line, 0, line.length);
    System.out.flush();
  }
}

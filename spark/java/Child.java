package zici.spark;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.IOUtils;

/** A zici process that runs one step. It ends when its standard input closes, as when we die. */
final class Child {
  /** Opens the output of a zici that speaks this protocol. */
  private static final int GREETING = 0x7a696301;

  private final File scratch;
  private final File errors;
  private final Process process;
  private final DataInputStream requests;
  private final DataOutputStream replies;

  /** Starts the step with a directory of its own inside `space`. */
  Child(String binary, String step, String job, String space) throws IOException {
    scratch = Files.createTempDirectory(new File(space).toPath(), "zici-").toFile();
    errors = new File(scratch, "stderr");
    ProcessBuilder builder = new ProcessBuilder(binary, "spark-step", step, job, scratch.getPath());
    try {
      process = builder.redirectError(errors).start();
    } catch (IOException error) {
      FileUtil.fullyDelete(scratch);
      throw cannotRun(error.getMessage());
    }
    requests = new DataInputStream(process.getInputStream());
    replies = new DataOutputStream(process.getOutputStream());
    if (!greets()) {
      String words = lastWords();
      close();
      throw cannotRun(words);
    }
  }

  private boolean greets() {
    try {
      return requests.readInt() == GREETING;
    } catch (IOException error) {
      return false;
    }
  }

  private static StepFailure cannotRun(String cause) {
    return new StepFailure(
        "zici does not run on a machine of the cluster ("
            + cause
            + "); name a build of this version for its platform with --executor-binary");
  }

  /** For a step that a signal may end together with this JVM, and that writes no files. */
  void removeScratchOnExit() {
    scratch.deleteOnExit();
    errors.deleteOnExit();
  }

  /** The next request, or null once the step is done. */
  Message request() {
    Message request;
    try {
      request = Message.read(requests);
    } catch (IOException error) {
      throw died();
    }
    if (request.verb().equals("fail")) {
      throw new StepFailure(request.text(1));
    }
    return request.verb().equals("done") ? null : request;
  }

  void reply(Message reply) {
    try {
      reply.write(replies);
    } catch (IOException error) {
      throw died();
    }
  }

  private StepFailure died() {
    return new StepFailure(
        "a zici process ended early ("
            + lastWords()
            + "); if it ran out of memory, lower --memory or raise spark.executor.memoryOverhead");
  }

  private String lastWords() {
    String status = awaitExit() ? "exit status " + process.exitValue() : "no answer";
    try {
      String said = new String(Files.readAllBytes(errors.toPath()), StandardCharsets.UTF_8).trim();
      return said.isEmpty() ? status : status + ": " + said;
    } catch (IOException error) {
      return status;
    }
  }

  private boolean awaitExit() {
    try {
      return process.waitFor(5, TimeUnit.SECONDS);
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  void close() {
    IOUtils.closeStream(replies);
    IOUtils.closeStream(requests);
    if (!awaitExit()) {
      process.destroyForcibly();
    }
    FileUtil.fullyDelete(scratch);
  }
}

package zici.spark;

import java.io.IOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.Utils;
import scala.Tuple2;

/** One attempt at a step, on an executor: blocks go in, and keyed blocks come out. */
final class Task implements Iterator<Tuple2<Long, byte[]>> {
  private final Iterator<byte[]> input;
  private final Storage storage;
  private final Child child;
  private Tuple2<Long, byte[]> emitted;
  private boolean done;

  Task(String step, Iterator<byte[]> input, Configuration configuration) throws IOException {
    this.input = input;
    Storage files = new Storage(() -> configuration);
    Child process =
        new Child(
            SparkFiles.get(IndexJob.EXECUTOR_BINARY),
            step,
            SparkFiles.get(IndexJob.JOB),
            Utils.getLocalDir(SparkEnv.get().conf()));
    TaskCompletionListener close =
        context -> {
          process.close();
          files.close();
        };
    TaskContext.get().addTaskCompletionListener(close);
    storage = files;
    child = process;
  }

  @Override
  public boolean hasNext() {
    while (emitted == null && !done) {
      Message request = child.request();
      TaskContext.get().killTaskIfInterrupted();
      if (request == null) {
        done = true;
      } else if (request.verb().equals("emit")) {
        emitted = new Tuple2<>(request.number(1), request.bytes(2));
      } else if (request.verb().equals("next")) {
        child.reply(input.hasNext() ? Message.of("ok").add(input.next()) : Message.of("ok"));
      } else {
        child.reply(storage.serve(request));
      }
    }
    return emitted != null;
  }

  @Override
  public Tuple2<Long, byte[]> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Tuple2<Long, byte[]> block = emitted;
    emitted = null;
    return block;
  }
}

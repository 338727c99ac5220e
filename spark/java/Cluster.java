package zici.spark;

import java.io.File;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.SerializableConfiguration;

/** Runs steps as Spark stages. Scheduling, the shuffle and retries are all Spark's. */
final class Cluster {
  private final JavaSparkContext spark;
  private final Broadcast<SerializableConfiguration> hadoop;

  Cluster(File bundle) {
    SparkConf settings =
        new SparkConf()
            // In the POSIX locale, Java cannot open a file with a Chinese name.
            .setIfMissing("spark.executorEnv.LC_ALL", "C.UTF-8")
            // A serializer keeps this many blocks alive, and ours are large.
            .setIfMissing("spark.serializer.objectStreamReset", "10");
    spark = new JavaSparkContext(settings);
    spark.addFile(new File(bundle, IndexJob.JOB).getPath());
    spark.addFile(new File(bundle, IndexJob.EXECUTOR_BINARY).getPath());
    hadoop = spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration()));
  }

  Configuration configuration() {
    return spark.hadoopConfiguration();
  }

  void onTaskDone(Runnable action) {
    spark
        .sc()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd end) {
                if (end.taskInfo().successful()) {
                  action.run();
                }
              }
            });
  }

  /** What the survey step emits for each task, in order. */
  List<byte[]> survey(List<byte[]> tasks) {
    return step("survey", spark.parallelize(tasks, tasks.size())).values().collect();
  }

  /** What the reduce step emits for each partition, in order. */
  List<byte[]> build(int partitions, List<byte[]> tasks) {
    JavaRDD<byte[]> sorted =
        step("map", spark.parallelize(tasks, tasks.size()))
            .repartitionAndSortWithinPartitions(new ByKeyPrefix(partitions))
            .values();
    return step("reduce", sorted).values().collect();
  }

  private JavaPairRDD<Long, byte[]> step(String name, JavaRDD<byte[]> input) {
    // A local, so that the closure does not capture this object.
    Broadcast<SerializableConfiguration> shared = hadoop;
    return input.mapPartitionsToPair(blocks -> new Task(name, blocks, shared.value().value()));
  }

  void stop() {
    spark.stop();
  }

  /** A key's top 16 bits are its partition; the rest is its place in the input. */
  private static final class ByKeyPrefix extends Partitioner {
    private static final long serialVersionUID = 1;
    private final int partitions;

    ByKeyPrefix(int partitions) {
      this.partitions = partitions;
    }

    @Override
    public int numPartitions() {
      return partitions;
    }

    @Override
    public int getPartition(Object key) {
      return (int) ((Long) key >>> 48);
    }
  }
}

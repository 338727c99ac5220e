//! Builds a zici index on Apache Spark.

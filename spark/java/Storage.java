package zici.spark;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.AccessControlException;

/** Serves a zici process's requests for files, from any file system that Hadoop knows. */
final class Storage {
  private static final int COPY_BYTES = 1 << 20;

  private final Supplier<Configuration> configuration;
  /** Stays open from one request to the next, since files are read in order. */
  private FSDataInputStream input;

  private Path inputPath;

  Storage(Supplier<Configuration> configuration) {
    this.configuration = configuration;
  }

  /** Every request names a path first. What a failure means is for zici to decide. */
  Message serve(Message request) {
    try {
      Path path = new Path(request.text(1));
      return serve(request, fileSystem(path), path);
    } catch (AccessControlException | AccessDeniedException error) {
      return Message.of("denied").add(error.getMessage());
    } catch (FileNotFoundException error) {
      return Message.of("missing").add("no such file or directory");
    } catch (IOException | RuntimeException error) {
      return Message.of("failed").add(error.toString());
    }
  }

  private Message serve(Message request, FileSystem files, Path path) throws IOException {
    Message reply = Message.of("ok");
    switch (request.verb()) {
      case "status":
        return reply.add(status(files.getFileStatus(path)));
      case "list":
        for (FileStatus child : files.listStatus(path)) {
          reply.add(child.getPath().getName()).add(status(child));
        }
        return reply;
      case "read":
        return reply.add(read(files, path, request.number(2), (int) request.number(3)));
      case "write":
        try (FSDataOutputStream out = files.create(path, true)) {
          out.write(request.bytes(2));
          sync(out);
        }
        return reply;
      case "upload":
        try (InputStream in = Files.newInputStream(Paths.get(request.text(2)));
            FSDataOutputStream out = files.create(path, false)) {
          IOUtils.copyBytes(in, out, COPY_BYTES);
          sync(out);
        }
        return reply;
      case "replace":
        close(); // The open file may be the one that is going.
        replace(files, new Path(request.text(2)), path);
        return reply;
      case "private":
        files.setPermission(path, new FsPermission((short) 0700));
        return reply;
      case "delete":
        files.delete(path, false);
        return reply;
      default:
        throw new IOException("unknown request " + request.verb());
    }
  }

  private FileSystem fileSystem(Path path) throws IOException {
    FileSystem files = path.getFileSystem(configuration.get());
    // The usual local file system would leave a .crc file beside each of ours.
    return files instanceof LocalFileSystem ? ((LocalFileSystem) files).getRaw() : files;
  }

  private static String status(FileStatus status) {
    FsAction needed = status.isDirectory() ? FsAction.EXECUTE : FsAction.READ;
    boolean isPublic = status.getPermission().getOtherAction().implies(needed);
    return (isPublic ? "public " : "private ") + (status.isDirectory() ? "" : status.getLen());
  }

  private byte[] read(FileSystem files, Path path, long offset, int length) throws IOException {
    if (!path.equals(inputPath)) {
      close();
      try {
        input = files.open(path);
      } catch (FileNotFoundException error) {
        // This is also how the local file system says "permission denied".
        throw files.exists(path) ? new AccessControlException("Permission denied") : error;
      }
      inputPath = path;
    }
    if (input.getPos() != offset) {
      input.seek(offset);
    }
    byte[] bytes = new byte[length];
    input.readFully(bytes);
    return bytes;
  }

  /** An object store has no such call, and needs none: closing makes the object durable. */
  private static void sync(FSDataOutputStream out) throws IOException {
    if (out.hasCapability(StreamCapabilities.HSYNC)) {
      out.hsync();
    }
  }

  private void replace(FileSystem files, Path from, Path to) throws IOException {
    // On HDFS only FileContext renames over a file, but not every scheme has a FileContext.
    try {
      if (files.rename(from, to)) {
        return;
      }
    } catch (IOException refusal) {
      if (!files.exists(to)) {
        throw refusal;
      }
    }
    FileContext.getFileContext(files.getUri(), configuration.get())
        .rename(from, to, Options.Rename.OVERWRITE);
  }

  void close() {
    IOUtils.closeStream(input);
    input = null;
    inputPath = null;
  }
}

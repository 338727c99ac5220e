package zici.spark;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A request or a reply: a verb and its fields. The layout is in wire.rs. */
final class Message {
  private final List<byte[]> fields = new ArrayList<>();

  private Message() {}

  static Message of(String verb) {
    return new Message().add(verb);
  }

  static Message read(DataInputStream in) throws IOException {
    Message message = new Message();
    for (int left = in.readInt(); left > 0; left--) {
      byte[] field = new byte[in.readInt()];
      in.readFully(field);
      message.add(field);
    }
    return message;
  }

  void write(DataOutputStream out) throws IOException {
    out.writeInt(fields.size());
    for (byte[] field : fields) {
      out.writeInt(field.length);
      out.write(field);
    }
    out.flush();
  }

  Message add(byte[] field) {
    fields.add(field);
    return this;
  }

  Message add(String field) {
    return add(field.getBytes(StandardCharsets.UTF_8));
  }

  String verb() {
    return text(0);
  }

  byte[] bytes(int field) {
    return fields.get(field);
  }

  String text(int field) {
    return new String(bytes(field), StandardCharsets.UTF_8);
  }

  long number(int field) {
    return Long.parseLong(text(field));
  }

  List<byte[]> from(int field) {
    return new ArrayList<>(fields.subList(field, fields.size()));
  }
}

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.cjk.*;
import org.apache.lucene.analysis.cn.smart.SmartChineseAnalyzer;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.*;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.*;
import org.apache.lucene.util.BytesRef;

/** Lucene benchmark harness. See ../README.md. */
public final class Peer {
  record Doc(String id, String text) {}

  record Token(String text, int start, int end, int position) {}

  record Hit(String id, float score) {}

  static final String ID = "id", TEXT = "text";
  static final ObjectMapper JSON = new ObjectMapper();
  static final PrintStream OUT =
      new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)), false, UTF_8);

  public static void main(String[] a) throws Exception {
    IndexSearcher.setMaxClauseCount(Integer.MAX_VALUE);
    boolean store = a.length == 6 && a[5].equals("--store");
    switch (a.length == 0 ? "" : a[0] + "/" + (store ? 5 : a.length)) {
      case "analyze/2" -> analyze(analyzer(a[1]));
      case "tokens/3" -> tokens(analyzer(a[1]), load(a[2]));
      case "index/5" -> index(analyzer(a[1]), load(a[2]), Path.of(a[3]), Integer.parseInt(a[4]), store);
      case "merge/2" -> merge(Path.of(a[1]));
      case "search/4" -> search(analyzer(a[1]), open(a[2]), Path.of(a[3]));
      case "run/4" -> run(analyzer(a[1]), open(a[2]), load(a[3]));
      default -> throw new IllegalArgumentException("usage: see README.md");
    }
    OUT.flush();
  }

  static Analyzer analyzer(String name) {
    return switch (name) {
      case "cjk" -> new CJKAnalyzer();
      case "smartcn" -> new SmartChineseAnalyzer();
      case "whitespace" -> new WhitespaceAnalyzer();
      case "cjk-unigram" -> new Analyzer() {
        @Override
        protected TokenStreamComponents createComponents(String field) {
          Tokenizer source = new StandardTokenizer();
          TokenStream s = new LowerCaseFilter(new CJKWidthFilter(source));
          int scripts = CJKBigramFilter.HAN | CJKBigramFilter.HIRAGANA
              | CJKBigramFilter.KATAKANA | CJKBigramFilter.HANGUL;
          s = new CJKBigramFilter(s, scripts, true);
          return new TokenStreamComponents(source, new StopFilter(s, CJKAnalyzer.getDefaultStopSet()));
        }
      };
      default -> throw new IllegalArgumentException("unknown analyzer " + name);
    };
  }

  static List<Doc> load(String path) throws IOException {
    List<Doc> docs = new ArrayList<>();
    try (var rows = JSON.readerFor(JsonNode.class).<JsonNode>readValues(new File(path))) {
      rows.forEachRemaining(row -> docs.add(new Doc(
          row.required(row.has("_id") ? "_id" : ID).asText(),
          row.path("title").asText("") + "\n" + row.required(TEXT).asText())));
    }
    return docs;
  }

  static List<Token> split(Analyzer analyzer, String text) throws IOException {
    List<Token> tokens = new ArrayList<>();
    try (TokenStream s = analyzer.tokenStream(TEXT, text)) {
      var term = s.addAttribute(CharTermAttribute.class);
      var offset = s.addAttribute(OffsetAttribute.class);
      var step = s.addAttribute(PositionIncrementAttribute.class);
      s.reset();
      for (int position = -1; s.incrementToken(); ) {
        position += step.getPositionIncrement();
        tokens.add(new Token(term.toString(), offset.startOffset(), offset.endOffset(), position));
      }
      s.end();
    }
    return tokens;
  }

  static int utf8Offset(String text, int index) {
    return text.substring(0, index).getBytes(UTF_8).length;
  }

  static void analyze(Analyzer analyzer) throws IOException {
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String text = JSON.readTree(line).required(TEXT).asText();
      ObjectNode row = JSON.createObjectNode().put(TEXT, text);
      ArrayNode tokens = row.putArray("tokens");
      for (Token t : split(analyzer, text)) {
        tokens.addObject().put(TEXT, t.text).put("start", utf8Offset(text, t.start))
            .put("end", utf8Offset(text, t.end)).put("position", t.position);
      }
      OUT.println(row);
    }
  }

  static long count(Analyzer analyzer, List<Doc> docs) throws IOException {
    long tokens = 0;
    for (Doc doc : docs) {
      try (TokenStream s = analyzer.tokenStream(TEXT, doc.text)) {
        s.reset();
        while (s.incrementToken()) tokens++;
        s.end();
      }
    }
    return tokens;
  }

  /** The leading documents, about three million characters, that warm the JIT. */
  static List<Doc> warmUp(List<Doc> docs) {
    int n = 0;
    for (long chars = 0; n < docs.size() && chars < 3_000_000; n++) chars += docs.get(n).text.length();
    return docs.subList(0, n);
  }

  static void tokens(Analyzer analyzer, List<Doc> docs) throws IOException {
    long bytes = docs.stream().mapToLong(d -> d.text.getBytes(UTF_8).length).sum();
    for (int i = 0; i < 3; i++) count(analyzer, warmUp(docs));
    long start = System.nanoTime();
    long tokens = count(analyzer, docs);
    double mbPerS = bytes * 1e3 / (System.nanoTime() - start);
    OUT.println(JSON.createObjectNode().put("mb_per_s", mbPerS).put("tokens", tokens));
  }

  static void write(Analyzer analyzer, List<Doc> docs, Directory dir, int threads, boolean store)
      throws Exception {
    var config = new IndexWriterConfig(analyzer).setOpenMode(IndexWriterConfig.OpenMode.CREATE)
        .setRAMBufferSizeMB(256).setMergePolicy(NoMergePolicy.INSTANCE).setUseCompoundFile(false);
    try (var writer = new IndexWriter(dir, config); var pool = Executors.newFixedThreadPool(threads)) {
      var next = new AtomicInteger();
      Callable<Boolean> worker = () -> {
        var id = new BinaryDocValuesField(ID, new BytesRef());
        var text = new TextField(TEXT, "", store ? Field.Store.YES : Field.Store.NO);
        List<Field> fields = List.of(id, text);
        for (int i; (i = next.getAndIncrement()) < docs.size(); ) {
          id.setBytesValue(new BytesRef(docs.get(i).id));
          text.setStringValue(docs.get(i).text);
          writer.addDocument(fields);
        }
        return writer.flushNextBuffer(); // the last buffers flush in parallel, not in commit()
      };
      for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(threads, worker))) done.get();
      writer.commit();
    }
  }

  static void index(Analyzer analyzer, List<Doc> docs, Path path, int threads, boolean store)
      throws Exception {
    try (Directory dir = FSDirectory.open(path)) {
      if (dir.listAll().length > 0) throw new IOException(path + " is not empty");
      write(analyzer, warmUp(docs), dir, threads, store);
      for (String file : dir.listAll()) dir.deleteFile(file);
      System.gc();
      long start = System.nanoTime();
      write(analyzer, docs, dir, threads, store);
      report(dir, start);
    }
  }

  /** Rewrites the index as one segment, Lucene's smallest and fastest layout. */
  static void merge(Path path) throws IOException {
    var policy = new TieredMergePolicy();
    policy.setNoCFSRatio(0);
    var config = new IndexWriterConfig().setOpenMode(IndexWriterConfig.OpenMode.APPEND)
        .setMergePolicy(policy).setUseCompoundFile(false);
    try (Directory dir = FSDirectory.open(path)) {
      long start = System.nanoTime();
      try (var writer = new IndexWriter(dir, config)) {
        writer.forceMerge(1);
      }
      report(dir, start);
    }
  }

  static void report(Directory dir, long start) throws IOException {
    double seconds = (System.nanoTime() - start) / 1e9;
    long bytes = 0;
    for (String file : dir.listAll()) bytes += dir.fileLength(file);
    SegmentInfos segments = SegmentInfos.readLatestCommit(dir);
    OUT.println(JSON.createObjectNode().put("seconds", seconds).put("docs", segments.totalMaxDoc())
        .put("bytes", bytes).put("segments", segments.size()));
  }

  static IndexSearcher open(String path) throws IOException {
    var searcher = new IndexSearcher(DirectoryReader.open(FSDirectory.open(Path.of(path))));
    searcher.setQueryCache(null);
    return searcher;
  }

  static Query query(String kind, List<Token> tokens) {
    if (kind.equals("or")) {
      var or = new BooleanQuery.Builder();
      for (Token t : tokens) or.add(new TermQuery(new Term(TEXT, t.text)), BooleanClause.Occur.SHOULD);
      return or.build();
    }
    if (!kind.equals("phrase")) throw new IllegalArgumentException("unknown query kind " + kind);
    var phrase = new PhraseQuery.Builder();
    for (Token t : tokens) { // a unigram inside a bigram adds work and no constraint
      boolean covered = tokens.stream()
          .anyMatch(o -> o.start <= t.start && t.end <= o.end && o.end - o.start > t.end - t.start);
      if (!covered) phrase.add(new Term(TEXT, t.text), t.position);
    }
    return phrase.build();
  }

  static List<Hit> top(IndexSearcher searcher, Query query, int k) throws IOException {
    List<LeafReaderContext> leaves = searcher.getIndexReader().leaves();
    List<Hit> hits = new ArrayList<>();
    for (ScoreDoc hit : searcher.search(query, new TopScoreDocCollectorManager(k, k)).scoreDocs) {
      LeafReaderContext leaf = leaves.get(ReaderUtil.subIndex(hit.doc, leaves));
      BinaryDocValues ids = leaf.reader().getBinaryDocValues(ID);
      ids.advanceExact(hit.doc - leaf.docBase);
      hits.add(new Hit(ids.binaryValue().utf8ToString(), hit.score));
    }
    return hits;
  }

  static void search(Analyzer analyzer, IndexSearcher searcher, Path path) throws IOException {
    List<String[]> queries = Files.readAllLines(path).stream().map(line -> line.split("\t", 2)).toList();
    int warmUps = Integer.parseInt(System.getenv().getOrDefault("ZICI_PEERS_WARMUP", "1"));
    Map<String, List<Double>> micros = new TreeMap<>();
    Map<String, Integer> hits = new TreeMap<>();
    for (int pass = 0; pass <= warmUps; pass++) {
      micros.clear();
      hits.clear();
      for (String[] q : queries) {
        long start = System.nanoTime();
        int found = top(searcher, query(q[0], split(analyzer, q[1])), 10).size();
        double elapsed = (System.nanoTime() - start) / 1e3;
        micros.computeIfAbsent(q[0], kind -> new ArrayList<>()).add(elapsed);
        hits.merge(q[0], found, Integer::sum);
      }
    }
    ObjectNode result = JSON.createObjectNode();
    micros.forEach((kind, times) -> {
      Collections.sort(times);
      int n = times.size();
      result.putObject(kind).put("queries", n).put("hits", hits.get(kind))
          .put("mean_us", times.stream().mapToDouble(t -> t).sum() / n)
          .put("p50_us", times.get(n / 2)).put("p99_us", times.get(n * 99 / 100));
    });
    OUT.println(result);
  }

  static void run(Analyzer analyzer, IndexSearcher searcher, List<Doc> queries) throws IOException {
    for (Doc q : queries) {
      int rank = 0;
      for (Hit hit : top(searcher, query("or", split(analyzer, q.text)), 100)) {
        OUT.println(q.id + " Q0 " + hit.id + " " + ++rank + " " + hit.score + " lucene");
      }
    }
  }
}

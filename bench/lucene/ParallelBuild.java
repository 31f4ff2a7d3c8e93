import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.store.FSDirectory;

/** Indexes what Build does, on all cores. It merges no segments, and each thread flushes its last one. */
public class ParallelBuild {
  private static List<String> nextLines(BufferedReader text) throws IOException {
    List<String> lines = new ArrayList<>();
    synchronized (text) {
      for (String line; lines.size() < 1000 && (line = text.readLine()) != null; ) {
        lines.add(line);
      }
    }
    return lines;
  }

  public static void main(String[] args) throws Exception {
    int threads = Runtime.getRuntime().availableProcessors();
    IndexWriterConfig config =
        new IndexWriterConfig()
            .setRAMBufferSizeMB(256 * threads)
            .setUseCompoundFile(false)
            .setMergePolicy(NoMergePolicy.INSTANCE);
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try (BufferedReader text = Files.newBufferedReader(Path.of(args[0]));
        IndexWriter writer = new IndexWriter(FSDirectory.open(Path.of(args[1])), config)) {
      Callable<Boolean> work =
          () -> {
            Build.LineDocument document = new Build.LineDocument();
            for (List<String> lines; !(lines = nextLines(text)).isEmpty(); ) {
              for (String line : lines) {
                document.addTo(writer, line);
              }
            }
            return writer.flushNextBuffer();
          };
      for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(threads, work))) {
        done.get();
      }
    } finally {
      pool.shutdown();
    }
  }
}

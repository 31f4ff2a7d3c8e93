import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.store.FSDirectory;

/**
 * For each line of a file, prints how many indexed lines hold it as a phrase, and the median time in
 * nanoseconds. Lucene may stop at a line's first hit, so it does less than count every hit.
 */
public class PhraseCount {
  public static void main(String[] args) throws IOException {
    List<String> phrases = Files.readAllLines(Path.of(args[1]));
    try (DirectoryReader reader = DirectoryReader.open(FSDirectory.open(Path.of(args[0])))) {
      IndexSearcher searcher = new IndexSearcher(reader);
      searcher.setQueryCache(null);
      for (int pass = 0; pass < 2; pass++) { // the first warms the compiler up
        for (String phrase : phrases) {
          long[] times = new long[5];
          int lines = 0;
          for (int i = 0; i < times.length; i++) {
            long start = System.nanoTime();
            Query query = new PhraseQuery("text", phrase.codePoints().mapToObj(Character::toString).toArray(String[]::new));
            lines = searcher.count(query);
            times[i] = System.nanoTime() - start;
          }
          Arrays.sort(times);
          if (pass == 1) {
            System.out.println(lines + " " + times[times.length / 2]);
          }
        }
      }
    }
  }
}

import java.io.IOException;
import java.nio.file.Path;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.store.FSDirectory;

/** Prints how often the character with a given code point occurs in an index. */
public class TermCount {
  public static void main(String[] args) throws IOException {
    try (DirectoryReader reader = DirectoryReader.open(FSDirectory.open(Path.of(args[0])))) {
      System.out.println(reader.totalTermFreq(new Term("text", Character.toString(Integer.parseInt(args[1])))));
    }
  }
}

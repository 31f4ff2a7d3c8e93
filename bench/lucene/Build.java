import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.store.FSDirectory;

/** Indexes a text file on one thread: a document for each line, and a token for each character. */
public class Build {
  static final class Characters extends TokenStream {
    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    String line = "";
    private int at;

    @Override
    public void reset() {
      at = 0;
    }

    @Override
    public boolean incrementToken() {
      if (at == line.length()) {
        return false;
      }
      clearAttributes();
      int width = Character.toChars(line.codePointAt(at), term.buffer(), 0);
      term.setLength(width);
      at += width;
      return true;
    }
  }

  /** One document, which serves for each line in turn. */
  static final class LineDocument {
    private final Characters characters = new Characters();
    private final StoredField stored = new StoredField("line", "");
    private final Document document = new Document();

    LineDocument() {
      FieldType type = new FieldType(TextField.TYPE_NOT_STORED);
      type.setOmitNorms(true);
      document.add(new Field("text", characters, type));
      document.add(stored);
    }

    void addTo(IndexWriter writer, String line) throws IOException {
      if (!line.isEmpty()) {
        characters.line = line;
        stored.setStringValue(line);
        writer.addDocument(document);
      }
    }
  }

  public static void main(String[] args) throws IOException {
    LineDocument document = new LineDocument();
    IndexWriterConfig config = new IndexWriterConfig().setRAMBufferSizeMB(256).setUseCompoundFile(false);
    try (BufferedReader lines = Files.newBufferedReader(Path.of(args[0]));
        IndexWriter writer = new IndexWriter(FSDirectory.open(Path.of(args[1])), config)) {
      for (String line; (line = lines.readLine()) != null; ) {
        document.addTo(writer, line);
      }
    }
  }
}

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.connector.catalog.*;
import org.apache.spark.sql.connector.read.*;
import org.apache.spark.sql.connector.write.*;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Tables that take UPDATE and DELETE, which none of Spark's own do. They only store rows, and Spark does the rest. */
public class MemoryCatalog implements TableCatalog {
  private final Map<Identifier, Table> tables = new HashMap<>();

  public void initialize(String name, CaseInsensitiveStringMap options) {}

  public String name() { return "memory"; }

  public Identifier[] listTables(String[] namespace) { return tables.keySet().toArray(Identifier[]::new); }

  public Table loadTable(Identifier name) throws NoSuchTableException {
    if (!tables.containsKey(name)) throw new NoSuchTableException(name);
    return tables.get(name);
  }

  public Table createTable(Identifier name, TableInfo info) {
    tables.put(name, new MemoryTable(name.name(), info.schema(), new ArrayList<>()));
    return tables.get(name);
  }

  public boolean dropTable(Identifier name) { return tables.remove(name) != null; }

  public Table alterTable(Identifier name, TableChange... changes) { throw new UnsupportedOperationException(); }

  public void renameTable(Identifier from, Identifier to) { throw new UnsupportedOperationException(); }

  record MemoryTable(String name, StructType schema, List<InternalRow> rows)
      implements SupportsRead, SupportsWrite, SupportsRowLevelOperations {
    public Set<TableCapability> capabilities() {
      return Set.of(TableCapability.BATCH_READ, TableCapability.BATCH_WRITE);
    }

    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return () -> new Snapshot(schema, rows.toArray(InternalRow[]::new));
    }

    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) { return new Store(this, false); }

    public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
      return () -> new Rewrite(this, info.command());
    }
  }

  record Snapshot(StructType readSchema, InternalRow[] rows) implements LocalScan {}

  /** Spark reads every row, and writes back those that remain. */
  record Rewrite(MemoryTable table, Command command) implements RowLevelOperation {
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) { return table.newScanBuilder(options); }

    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) { return new Store(table, true); }
  }

  record Store(MemoryTable table, boolean replaces) implements WriteBuilder, Write, BatchWrite {
    public Write build() { return this; }

    public BatchWrite toBatch() { return this; }

    public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
      StructType schema = table.schema();
      return (partition, task) -> new Collector(schema, UnsafeProjection.create(schema), new ArrayList<>());
    }

    public void commit(WriterCommitMessage[] messages) {
      if (replaces) table.rows().clear();
      for (WriterCommitMessage message : messages) table.rows().addAll(((Written) message).rows());
    }

    public void abort(WriterCommitMessage[] messages) {}
  }

  record Written(List<InternalRow> rows) implements WriterCommitMessage {}

  record Collector(StructType schema, UnsafeProjection flatten, List<InternalRow> rows)
      implements DataWriter<InternalRow> {
    public void write(InternalRow row) {
      // In a rewrite, Spark puts a column for the kind of change in front of the table's own.
      int first = row.numFields() - schema.size();
      Object[] cells = new Object[schema.size()];
      Arrays.setAll(cells, place -> row.get(first + place, schema.apply(place).dataType()));
      // Spark reuses the memory of a row and of its cells.
      rows.add(flatten.apply(new GenericInternalRow(cells)).copy());
    }

    public WriterCommitMessage commit() { return new Written(rows); }

    public void abort() {}

    public void close() {}
  }
}

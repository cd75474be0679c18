"""Tables as people save them: CSV, TSV, xlsx, JSON, JSONL and Parquet."""

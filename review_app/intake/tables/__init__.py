"""Tables as people save them: CSV, TSV, xlsx, JSON and JSONL."""

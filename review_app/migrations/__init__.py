"""All the code that opens what earlier releases stored."""

"""The only code that runs git. Bytes come in and frozen records go out."""

"""The commands. A command parses its options, asks the ledger, and hands the answer to its renderer."""

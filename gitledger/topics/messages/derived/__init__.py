"""The derivations of `messages`. Each module keeps up the tables that the SQL file of its name defines."""

"""The derivations of `entities`. Each module keeps up the tables that the SQL file of its name defines."""

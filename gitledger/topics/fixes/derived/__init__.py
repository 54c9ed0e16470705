"""The derivations of `fixes`. Each module keeps up the tables that the SQL file of its name defines."""

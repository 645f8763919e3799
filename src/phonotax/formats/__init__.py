"""Files in and out: tables, lexicons, charts, constraints, and other programs' formats."""

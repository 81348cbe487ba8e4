"""Read and fill in CSV files and workbooks: rosters, and the grade sheets of platforms."""
